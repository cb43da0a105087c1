// printf in kernels, and sycl_ext_oneapi_native_math.
#pragma once

#include <cstdio>
#include <type_traits>

#include <sycl/math.hpp>
#include <sycl/math_native.hpp>

namespace sycl::ext::oneapi::experimental {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wdouble-promotion"
template <typename... Args>
int printf(const char* format, Args... args) {
  return ::printf(format, static_cast<sycl::detail::computed_as<Args>>(args)...);
}
#pragma GCC diagnostic pop

namespace native {

// NOLINTBEGIN(misc-unused-using-decls)
using sycl::exp2;
using sycl::tanh;
// NOLINTEND(misc-unused-using-decls)

}  // namespace native
}  // namespace sycl::ext::oneapi::experimental
