#include "reliability/failing_calls.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "backends/cuda/driver.hpp"
#include "backends/level_zero/driver.hpp"
#include "backends/opencl/device.hpp"
#include "backends/opencl/icd/functions.hpp"
#include "runtime/inventory.hpp"

namespace test {
namespace {

struct function {
  explicit function(const char* spelling) : name(spelling) {}

  bool has(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return std::string_view(name).find(word) != word.npos;
    });
  }

  bool is_to_fail() const {
    if (releases || has({"GetError", "PopCurrent"})) return false;
    const std::uint64_t number = driver_calls.made++;
    if (number == driver_calls.first) driver_calls.failed_function = name;
    return number >= driver_calls.first && number <= driver_calls.last;
  }

  void note_success() const {
    // A module comes with its build log.
    driver_calls.live_objects += has({"zeModuleCreate"}) ? 2 : int{creates} - int{releases};
  }

  const char* name;
  bool releases = has({"Destroy", "Free", "Release", "Unload"});
  bool creates =
      has({"Create", "MemAlloc", "HostAlloc", "SVMAlloc", "LoadData", "clRetain", "EnqueueMarker"});
  // Only a device that has stopped ends a wait with an error.
  bool waits = has({"Synchronize", "Finish", "WaitForEvents"});
};

// `Tag` gives each function its own static variables.
template <int Error, typename Tag, typename Result, typename... Arguments>
void intercept(Tag, const char* name, Result (*&slot)(Arguments...)) {
  static const function about(name);
  static Result (*const real)(Arguments...) = slot;
  if (real == nullptr) return;
  slot = [](Arguments... arguments) -> Result {
    if constexpr (std::is_void_v<Result>) {
      about.note_success();
      real(arguments...);
    } else if (!about.is_to_fail()) {
      const Result result = real(arguments...);
      if ((result == Result()) != std::is_pointer_v<Result>) about.note_success();
      return result;
    } else if constexpr (std::is_pointer_v<Result>) {
      const auto last = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
      if constexpr (std::is_same_v<decltype(last), cl_int* const>)
        if (last != nullptr) *last = Error;
      return nullptr;
    } else {
      if (about.waits) real(arguments...);
      return static_cast<Result>(Error);
    }
  };
}

// OpenCL's headers declare some slots for other systems as data.
template <int Error, typename Tag>
void intercept(Tag, const char*, void*&) {}

cl_icd_dispatch& opencl_table() {
  for (const spoke::abi::platform* each : spoke::runtime::the_inventory().platforms())
    if (auto* device = dynamic_cast<spoke::opencl::device*>(each->native->devices().front()))
      return const_cast<cl_icd_dispatch&>(device->driver().cl);
  throw std::runtime_error("there is no OpenCL platform");
}

}  // namespace

std::string intercept_driver(sycl::backend backend) {
  if (backend == sycl::backend::cuda) {
#define SPOKE_INTERCEPT(member, symbol, ...) \
  intercept<999>([] {}, #symbol, spoke::cuda::driver.member);
    SPOKE_CUDA_FUNCTIONS(SPOKE_INTERCEPT)
#undef SPOKE_INTERCEPT
    return "CUDA_ERROR_FAKE";
  }
  if (backend == sycl::backend::level_zero) {
#define SPOKE_INTERCEPT(name) \
  intercept<ZE_RESULT_ERROR_UNKNOWN>([] {}, "ze" #name, spoke::level_zero::ze.name);
    SPOKE_LEVEL_ZERO_FUNCTIONS(SPOKE_INTERCEPT)
#undef SPOKE_INTERCEPT
    return "ZE_RESULT_ERROR_UNKNOWN";
  }
  cl_icd_dispatch& table = opencl_table();
#define SPOKE_INTERCEPT(name) intercept<CL_OUT_OF_RESOURCES>([] {}, #name, table.name);
  SPOKE_OPENCL_FUNCTIONS(SPOKE_INTERCEPT)
#undef SPOKE_INTERCEPT
  return "CL_OUT_OF_RESOURCES";
}

}  // namespace test
