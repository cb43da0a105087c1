#include "backends/level_zero/platform.hpp"

#include <functional>

#include "backends/level_zero/context.hpp"
#include "support/settings.hpp"

namespace spoke::level_zero {
namespace {

std::string name_of(ze_device_handle_t handle) {
  auto found = tagged<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  return ze.DeviceGetProperties(handle, &found) == ZE_RESULT_SUCCESS ? found.name : "a device";
}

class platform final : public backend::platform, public backend::platform_interop {
 public:
  // One device that Spoke cannot use does not hide the others.
  platform(ze_driver_handle_t handle, std::vector<backend::refusal>& refusals) : driver_(handle) {
    for (ze_device_handle_t each : ask_list("list the Level Zero devices", ze_device_handle_t(),
                                            std::bind_front(ze.DeviceGet, handle))) {
      try {
        devices_.push_back(owned_.emplace_back(std::make_unique<device>(driver_, each)).get());
      } catch (const error& reason) {
        const backend::unavailable problem = backend::as_unavailable(reason);
        refusals.push_back({name_of(each), problem.cause, problem.remedy});
      }
    }
    if (devices_.empty()) return;
    const backend::device_info& first = devices_.front()->info();
    info_ = {backend::api::level_zero, "Level Zero", first.vendor, first.version};
  }

  const backend::platform_info& info() const override { return info_; }
  std::span<backend::device* const> devices() const override { return devices_; }
  std::uintptr_t native_handle() const override { return to_number(driver_.handle); }

  std::unique_ptr<backend::context> create_context(
      std::span<backend::device* const> devices) override {
    const auto plain = tagged<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    return std::make_unique<context>(
        devices, create<held_context>("create a Level Zero context", ze.ContextCreate,
                                      driver_.handle, &plain));
  }

  std::unique_ptr<backend::context> adopt_context(
      backend::foreign passed, std::span<backend::device* const> devices) override {
    auto* const handle = reinterpret_cast<ze_context_handle_t>(passed.value);
    check(ze.ContextGetStatus(handle), "use the ze_context_handle_t", error_kind::invalid);
    return std::make_unique<context>(devices, held_context(handle, {passed.is_owned}));
  }

  std::optional<queue_home> home_of_queue(backend::queue_handle queue) override {
    return home_of_list(queue);
  }

 private:
  driver_info driver_;
  backend::platform_info info_;
  std::vector<std::unique_ptr<device>> owned_;
  std::vector<backend::device*> devices_;
};

[[noreturn]] void explain_missing_driver() {
  if (const std::optional<std::string> named = text_setting("ZE_ENABLE_ALT_DRIVERS"))
    throw backend::unavailable(
        backend::outcome::failed,
        fmt::format("the Level Zero loader could start none of '{}'", *named),
        "Correct or unset ZE_ENABLE_ALT_DRIVERS, which replaces the loader's own search.");
  throw backend::unavailable(
      backend::outcome::no_devices, "the Level Zero loader found no driver with a GPU",
      "To use an Intel GPU, install its driver (libze-intel-gpu1), and check that you may open "
      "/dev/dri/renderD*.");
}

// zeInitDrivers starts only drivers that have it, so a new loader may still need the old way.
std::vector<ze_driver_handle_t> start_drivers() {
  constexpr std::string_view action = "start the Level Zero drivers";
  driver_types gpus;
  if (std::uint32_t count = 0; ze.InitDrivers != nullptr &&
                               ze.InitDrivers(&count, nullptr, &gpus) == ZE_RESULT_SUCCESS &&
                               count != 0)
    return ask_list(action, ze_driver_handle_t(),
                    [&](std::uint32_t* size, ze_driver_handle_t* found) {
                      return ze.InitDrivers(size, found, &gpus);
                    });
  const ze_result_t result = ze.Init(ZE_INIT_FLAG_GPU_ONLY);
  if (result == ZE_RESULT_ERROR_UNINITIALIZED) explain_missing_driver();
  check(result, action);
  std::vector<ze_driver_handle_t> drivers = ask_list(action, ze_driver_handle_t(), ze.DriverGet);
  if (drivers.empty()) explain_missing_driver();
  return drivers;
}

}  // namespace

std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>& refusals) {
  open_loader();
  std::vector<std::unique_ptr<backend::platform>> platforms;
  for (ze_driver_handle_t each : start_drivers())
    platforms.push_back(std::make_unique<platform>(each, refusals));
  return platforms;
}

}  // namespace spoke::level_zero
