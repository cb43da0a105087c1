#include "backends/cuda/discover.hpp"

#include <utility>

#include "backends/cuda/context.hpp"
#include "backends/cuda/device.hpp"

namespace spoke::cuda {
namespace {

using nvidia::driver_version;
using nvidia::oldest_driver;

class platform final : public backend::platform, public backend::platform_interop {
 public:
  platform(driver_version version, std::vector<std::unique_ptr<device>> devices)
      : info_{backend::api::cuda, "NVIDIA CUDA", "NVIDIA Corporation", version.text()},
        owned_(std::move(devices)) {
    for (const std::unique_ptr<device>& each : owned_) devices_.push_back(each.get());
  }

  const backend::platform_info& info() const override { return info_; }
  std::span<backend::device* const> devices() const override { return devices_; }

  std::unique_ptr<backend::context> create_context(
      std::span<backend::device* const> devices) override {
    return std::make_unique<context>(devices);
  }

  std::vector<backend::handle> devices_of_context(backend::handle passed) override {
    const std::optional<device_handle> gpu = device_of(from_handle<context_handle>(passed));
    if (!gpu) return {};
    return {static_cast<backend::handle>(*gpu)};
  }

  std::optional<queue_home> home_of_queue(backend::queue_handle passed) override {
    context_handle home = nullptr;
    driver.get_stream_context(from_handle<stream_handle>(passed.value), &home);
    const std::optional<device_handle> gpu = device_of(home);
    if (!gpu) return std::nullopt;
    return queue_home{to_handle(home), static_cast<backend::handle>(*gpu)};
  }

  std::unique_ptr<backend::context> adopt_context(
      backend::foreign passed, std::span<backend::device* const> devices) override {
    return std::make_unique<context>(devices, from_handle<context_handle>(passed.value));
  }

  void note_exchange(backend::device& gpu) override {
    static_cast<device&>(gpu).offer_primary_context();
  }

 private:
  backend::platform_info info_;
  std::vector<std::unique_ptr<device>> owned_;
  std::vector<backend::device*> devices_;
};

driver_version start_driver() {
  load_driver();
  if (const status result = driver.init(0); result != status::success)
    throw describe(result, error_kind::runtime, "start the NVIDIA driver");
  driver_version version{};
  check(driver.get_version(&version.number), "ask the NVIDIA driver's version");
  if (version.number < oldest_driver.number)
    fail(error_kind::runtime,
         "the NVIDIA driver supports {}, and Spoke needs {}. Update the driver to 470 or later.",
         version.text(), oldest_driver.text());
  return version;
}

// One GPU that Spoke cannot use does not hide the others.
std::vector<std::unique_ptr<device>> usable_devices(driver_version version,
                                                    std::vector<backend::refusal>& refusals) {
  int count = 0;
  check(driver.get_device_count(&count), "count the NVIDIA GPUs");
  if (count == 0) throw describe(status::no_device, error_kind::runtime, "find an NVIDIA GPU");
  const nvidia::math_library math = nvidia::find_math_library();
  std::vector<std::unique_ptr<device>> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      devices.push_back(std::make_unique<device>(ordinal, version, math));
    } catch (const error& reason) {
      const backend::unavailable problem = backend::as_unavailable(reason);
      refusals.push_back({fmt::format("GPU {}", ordinal), problem.cause, problem.remedy});
    }
  }
  return devices;
}

}  // namespace

std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>& refusals) {
  const driver_version version = start_driver();
  std::vector<std::unique_ptr<backend::platform>> platforms;
  platforms.push_back(std::make_unique<platform>(version, usable_devices(version, refusals)));
  return platforms;
}

}  // namespace spoke::cuda
