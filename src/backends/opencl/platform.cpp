#include "backends/opencl/platform.hpp"

#include "backends/opencl/context.hpp"
#include "backends/opencl/handles.hpp"

namespace spoke::opencl {
namespace {

class platform final : public backend::platform, public backend::platform_interop {
 public:
  platform(const icd::platform& driver, std::vector<backend::refusal>& refusals)
      : driver_(driver), info_{backend::api::opencl, driver.name, driver.vendor, driver.version} {
    for (const icd::device& found : driver.devices) {
      try {
        devices_.push_back(owned_.emplace_back(std::make_unique<device>(driver, found)).get());
      } catch (const backend::unavailable& reason) {
        refusals.push_back({driver.text(found.id, CL_DEVICE_NAME), reason.cause, reason.remedy});
      }
    }
  }

  const backend::platform_info& info() const override { return info_; }
  std::span<backend::device* const> devices() const override { return devices_; }

  std::unique_ptr<backend::context> create_context(
      std::span<backend::device* const> devices) override {
    return std::make_unique<context>(devices);
  }

  std::uintptr_t native_handle() const override { return to_handle(driver_.id); }

  std::vector<backend::handle> devices_of_context(backend::handle passed) override {
    if (!belongs_to(driver_, passed)) return {};
    return ask_list<backend::handle>("cl_context", driver_.cl.clGetContextInfo,
                                     from_handle<cl_context>(passed), CL_CONTEXT_DEVICES);
  }

  std::optional<queue_home> home_of_queue(backend::queue_handle passed) override {
    if (!belongs_to(driver_, passed.value)) return std::nullopt;
    const auto property = [&](cl_command_queue_info what) {
      return ask<backend::handle>("cl_command_queue", driver_.cl.clGetCommandQueueInfo,
                                  from_handle<cl_command_queue>(passed.value), what);
    };
    return queue_home{property(CL_QUEUE_CONTEXT), property(CL_QUEUE_DEVICE)};
  }

  std::unique_ptr<backend::context> adopt_context(
      backend::foreign passed, std::span<backend::device* const> devices) override {
    return std::make_unique<context>(
        devices, retain("cl_context", driver_.cl.clRetainContext, driver_.cl.clReleaseContext,
                        from_handle<cl_context>(passed.value)));
  }

  std::optional<lineage> lineage_of(backend::handle passed) override {
    if (!belongs_to(driver_, passed)) return std::nullopt;
    const auto id = from_handle<cl_device_id>(passed);
    const auto parent = device_query(driver_, id).get<backend::handle>(CL_DEVICE_PARENT_DEVICE);
    if (parent == 0) return std::nullopt;
    return lineage{parent, device::origin_of(driver_, id)};
  }

  // Its reference is never released, because devices last until the process ends.
  std::unique_ptr<backend::device> adopt_sub_device(backend::handle passed,
                                                    backend::device& parent) override {
    const auto id = from_handle<cl_device_id>(passed);
    auto made =
        std::make_unique<device>(driver_, icd::device{id, ""}, &static_cast<device&>(parent));
    check_handle(driver_.cl.clRetainDevice(id), "cl_device_id");
    return made;
  }

  void hand_out(backend::handle_kind kind, backend::handle object) override {
    retain_for_user(driver_.cl, kind, object);
  }

 private:
  const icd::platform& driver_;
  backend::platform_info info_;
  std::vector<std::unique_ptr<device>> owned_;
  std::vector<backend::device*> devices_;
};

}  // namespace

std::unique_ptr<backend::platform> make_platform(const icd::platform& driver,
                                                 std::vector<backend::refusal>& refusals) {
  auto made = std::make_unique<platform>(driver, refusals);
  note_driver_start();
  return made;
}

}  // namespace spoke::opencl
