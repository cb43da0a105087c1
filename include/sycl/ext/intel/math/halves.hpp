// Arithmetic on a half, and on a pair of them under a name with a 2.
#pragma once

#include <limits>

#include <sycl/aliases.hpp>
#include <sycl/math.hpp>

namespace sycl::ext::intel::math {

#define SPOKE_PAIRS_1(function) half2(function(x[0]), function(x[1]))
#define SPOKE_PAIRS_2(function) half2(function(x[0], y[0]), function(x[1], y[1]))
#define SPOKE_PAIRS_3(function) half2(function(x[0], y[0], z[0]), function(x[1], y[1], z[1]))
#define SPOKE_ON_HALVES(Result, name, pair_name, arity, ...) \
  template <typename = half>                                 \
  Result name(SPOKE_PARAMETERS_##arity(half)) {              \
    return __VA_ARGS__;                                      \
  }                                                          \
  template <typename = half2>                                \
  half2 pair_name(SPOKE_PARAMETERS_##arity(half2)) {         \
    return SPOKE_PAIRS_##arity(name);                        \
  }
#define SPOKE_AND_SATURATED(name, arity, ...)              \
  SPOKE_ON_HALVES(half, name, name##2, arity, __VA_ARGS__) \
  SPOKE_ON_HALVES(half, name##_sat, name##2_sat, arity,    \
                  sycl::fmin(sycl::fmax(__VA_ARGS__, half(0)), half(1)))
SPOKE_AND_SATURATED(hadd, 2, x + y)
SPOKE_AND_SATURATED(hsub, 2, x - y)
SPOKE_AND_SATURATED(hmul, 2, x* y)
SPOKE_AND_SATURATED(hfma, 3, sycl::fma(x, y, z))
SPOKE_ON_HALVES(half, hdiv, h2div, 2, x / y)
SPOKE_ON_HALVES(half, hneg, hneg2, 1, -x)
SPOKE_ON_HALVES(half, habs, habs2, 1, sycl::fabs(x))
SPOKE_ON_HALVES(bool, hisnan, hisnan2, 1, sycl::detail::is_nan(float{x}))
SPOKE_ON_HALVES(half, hmax, hmax2, 2, sycl::fmax(x, y))
SPOKE_ON_HALVES(half, hmin, hmin2, 2, sycl::fmin(x, y))
SPOKE_ON_HALVES(half, hmax_nan, hmax2_nan, 2, hisnan(x) || hisnan(y) ? x + y : hmax(x, y))
SPOKE_ON_HALVES(half, hmin_nan, hmin2_nan, 2, hisnan(x) || hisnan(y) ? x + y : hmin(x, y))
SPOKE_ON_HALVES(half, hfma_relu, hfma2_relu, 3, hmax_nan(hfma(x, y, z), 0))

// With a u, a comparison is true of a NaN. With a b, it asks whether both of a pair pass.
#define SPOKE_COMPARISON(name, ...)                          \
  SPOKE_ON_HALVES(bool, h##name, h##name##2, 2, __VA_ARGS__) \
  template <typename = half2>                                \
  bool hb##name##2(half2 x, half2 y) {                       \
    return h##name(x[0], y[0]) && h##name(x[1], y[1]);       \
  }
#define SPOKE_COMPARISONS(name, op)                          \
  SPOKE_COMPARISON(name, !hisnan(x) && !hisnan(y) && x op y) \
  SPOKE_COMPARISON(name##u, hisnan(x) || hisnan(y) || x op y)
SPOKE_COMPARISONS(eq, ==)
SPOKE_COMPARISONS(ne, !=)
SPOKE_COMPARISONS(lt, <)
SPOKE_COMPARISONS(le, <=)
SPOKE_COMPARISONS(gt, >)
SPOKE_COMPARISONS(ge, >=)
#undef SPOKE_COMPARISONS
#undef SPOKE_COMPARISON
#undef SPOKE_AND_SATURATED
#undef SPOKE_ON_HALVES
#undef SPOKE_PAIRS_3
#undef SPOKE_PAIRS_2
#undef SPOKE_PAIRS_1

template <typename = half>
bool hisinf(half x) {
  return habs(x) == std::numeric_limits<half>::infinity();
}

}  // namespace sycl::ext::intel::math
