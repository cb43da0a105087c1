#include "backends/opencl/platform.hpp"

#include "backends/opencl/context.hpp"

namespace spoke::opencl {
namespace {

class platform final : public backend::platform {
 public:
  platform(const icd::platform& driver, std::vector<backend::refusal>& refusals)
      : info_{backend::api::opencl, driver.name, driver.vendor, driver.version} {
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

 private:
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
