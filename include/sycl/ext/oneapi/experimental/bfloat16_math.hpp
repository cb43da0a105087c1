// sycl_ext_oneapi_bfloat16_math_functions, on scalars, vecs and marrays.
#pragma once

#include <type_traits>

#include <sycl/detail/elementwise.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/math.hpp>

namespace sycl::detail {

template <typename... Arguments>
using if_bfloat16 =
    only_if<common<Arguments...>::exists &&
            std::is_same_v<typename common<Arguments...>::element, ext::oneapi::bfloat16>>;

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define SPOKE_BFLOAT16_MATH(name, function)                                                  \
  template <typename First, typename... Rest, sycl::detail::if_bfloat16<First, Rest...> = 0> \
  auto name(const First& first, const Rest&... rest) {                                       \
    return sycl::detail::map_elements<typename sycl::detail::common<First, Rest...>::type>(  \
        [](auto... each) { return function(static_cast<float>(each)...); }, first, rest...); \
  }
SPOKE_BFLOAT16_MATH(ceil, sycl::ceil)
SPOKE_BFLOAT16_MATH(cos, sycl::cos)
SPOKE_BFLOAT16_MATH(exp, sycl::exp)
SPOKE_BFLOAT16_MATH(exp10, sycl::exp10)
SPOKE_BFLOAT16_MATH(exp2, sycl::exp2)
SPOKE_BFLOAT16_MATH(fabs, sycl::fabs)
SPOKE_BFLOAT16_MATH(floor, sycl::floor)
SPOKE_BFLOAT16_MATH(fma, sycl::detail::fma_of_halves)
SPOKE_BFLOAT16_MATH(fmax, sycl::fmax)
SPOKE_BFLOAT16_MATH(fmin, sycl::fmin)
SPOKE_BFLOAT16_MATH(log, sycl::log)
SPOKE_BFLOAT16_MATH(log10, sycl::log10)
SPOKE_BFLOAT16_MATH(log2, sycl::log2)
SPOKE_BFLOAT16_MATH(rint, sycl::rint)
SPOKE_BFLOAT16_MATH(rsqrt, sycl::rsqrt)
SPOKE_BFLOAT16_MATH(sin, sycl::sin)
SPOKE_BFLOAT16_MATH(sqrt, sycl::sqrt)
SPOKE_BFLOAT16_MATH(trunc, sycl::trunc)
#undef SPOKE_BFLOAT16_MATH

template <typename T, sycl::detail::if_bfloat16<T> = 0>
sycl::detail::mask_of<T> isnan(const T& x) {
  return sycl::detail::map_elements<sycl::detail::mask_of<T>>(
      [](float each) { return sycl::detail::truth_in<T>(sycl::detail::is_nan(each)); }, x);
}

}  // namespace sycl::ext::oneapi::experimental
