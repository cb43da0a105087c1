#pragma once

#include <ostream>

namespace sycl {

enum class backend {
  native_cpu,
  cuda,
  opencl,
  level_zero,
  hip,
  all,  // DPC++ has it; no object does
  ext_oneapi_native_cpu = native_cpu,
  ext_oneapi_cuda = cuda,
  ext_oneapi_level_zero = level_zero,
  ext_oneapi_hip = hip
};

namespace detail {

// As ONEAPI_DEVICE_SELECTOR spells them, in the order of the enumerators.
inline constexpr const char* backend_names[] = {"native_cpu", "cuda", "opencl", "level_zero",
                                                "hip"};

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, backend which) {
  return out << (which == backend::all ? "all" : detail::backend_names[static_cast<int>(which)]);
}

}  // namespace sycl
