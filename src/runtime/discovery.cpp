#include "runtime/discovery.hpp"

#include <string>

#include <sycl/backend.hpp>

#include "backends/cpu/discover.hpp"
#include "backends/cuda/discover.hpp"
#include "runtime/device_filter.hpp"
#include "runtime/errors.hpp"
#include "support/settings.hpp"

namespace spoke::runtime {
namespace {

struct known_backend {
  sycl::backend id;
  backend::device_type type;  // of all its devices
  backend::discover_function* discover;
};

// Programs tend to take the first device, so GPUs come first.
constexpr known_backend known_backends[] = {
    {sycl::backend::cuda, backend::device_type::gpu, cuda::discover},
    {sycl::backend::native_cpu, backend::device_type::cpu, cpu::discover}};

class inventory {
 public:
  inventory() : setting_(text_setting("ONEAPI_DEVICE_SELECTOR").value_or("")), filter_(setting_) {
    for (const known_backend& each : known_backends) add(each);
  }

  const std::vector<abi::platform*>& platforms() const { return platforms_; }

  [[noreturn]] void explain_no_match() const {
    fail(error_kind::runtime, "no device matches the selector.{}{}", report_,
         setting_.empty() ? "" : fmt::format("\n  ONEAPI_DEVICE_SELECTOR is '{}'.", setting_));
  }

 private:
  void add(const known_backend& source) {
    const std::string_view name = sycl::detail::backend_names[static_cast<int>(source.id)];
    if (!filter_.may_accept(name, source.type)) {
      report_ += fmt::format("\n  {} is left out by ONEAPI_DEVICE_SELECTOR.", name);
      return;
    }
    std::vector<std::unique_ptr<backend::platform>> found;
    try {
      found = source.discover();
    } catch (const std::exception& reason) {
      report_ += fmt::format("\n  {} has no device: {}", name, reason.what());
    }
    std::size_t number = 0;
    for (std::unique_ptr<backend::platform>& native : found) {
      abi::platform& added = *all_platforms_.emplace_back(std::make_unique<abi::platform>());
      added.native = std::move(native);
      added.backend_id = static_cast<std::uint32_t>(source.id);
      for (backend::device* device : added.native->devices()) add(added, name, *device, number++);
      if (!added.devices.empty()) platforms_.push_back(&added);
    }
  }

  void add(abi::platform& owner, std::string_view backend, backend::device& device,
           std::size_t number) {
    const bool accepted = filter_.accepts(backend, device.info().type, number);
    if (accepted) owner.devices.push_back(new abi::device{device, device.info(), owner});
    report_ +=
        fmt::format("\n  {}:{} ({}) is {}.", backend, number, device.info().name,
                    accepted ? "refused by the selector" : "left out by ONEAPI_DEVICE_SELECTOR");
  }

  std::string setting_;
  device_filter filter_;
  std::vector<std::unique_ptr<abi::platform>> all_platforms_;
  std::vector<abi::platform*> platforms_;  // those with a device left
  std::string report_;                     // a line for each device and each backend without one
};

const inventory& the_inventory() {
  static const inventory& instance = *new inventory;
  return instance;
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

list<platform*> platforms() {
  return runtime::at_boundary([] {
    const std::vector<platform*>& found = runtime::the_inventory().platforms();
    return list<platform*>{found.data(), found.size()};
  });
}

list<device*> devices_of_platform(platform* owner) noexcept {
  return {owner->devices.data(), owner->devices.size()};
}

platform* platform_of(device* member) noexcept { return &member->owner; }

std::uint32_t backend_of(platform* which) noexcept { return which->backend_id; }

device* select_device(int (*score)(const void*, device*), const void* selector) {
  device* best = nullptr;
  int best_score = -1;
  for (platform* owner : platforms())
    for (device* candidate : owner->devices)
      if (const int points = score(selector, candidate); points > best_score) {
        best = candidate;
        best_score = points;
      }
  if (best == nullptr) runtime::at_boundary([] { runtime::the_inventory().explain_no_match(); });
  return best;
}

}  // namespace spoke::abi
