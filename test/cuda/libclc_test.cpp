// Runs libclc with Spoke's repairs on the host, and compares it with long double.
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "harness/precision.hpp"

// clang-format off
#define ROWS \
  UNARY(double, asin, , 4) UNARY(double, atan, , 5) UNARY(double, erf, , 16) \
  UNARY(double, expm1, , 3) UNARY(double, sin, , 4) UNARY(double, tan, , 5) \
  UNARY(double, tgamma, , 16) UNARY(float, tgamma, f, 16) UNARY(float, lgamma, f, 16) \
  UNARY(float, erfc, f, 16) UNARY(float, exp, f, 3) UNARY(float, exp2, f, 3) \
  BINARY(double, pow, , 16, double) BINARY(double, ldexp, , 0.5, int) \
  BINARY(float, ldexp, f, 0.5, int) BINARY(float, fmod, f, 0, float) \
  BINARY(float, remainder, f, 0, float)
// clang-format on

extern "C" {
#define UNARY(T, name, suffix, bound) T __spoke_libclc_##name##suffix(T);
#define BINARY(T, name, suffix, bound, Second) T __spoke_libclc_##name##suffix(T, Second);
int __spoke_libclc_ilogbf(float);
ROWS
#undef BINARY
#undef UNARY
}

namespace {

using test::exact;

template <typename T>
std::vector<T> edges() {
  using limits = std::numeric_limits<T>;
  std::vector<T> all = {limits::quiet_NaN()};
  for (const T size : {T(0), T(0.5), T(1), T(1.5), T(2), T(9.7), T(35.5), T(100), T(171.5),
                       T(177.5), limits::denorm_min(), limits::denorm_min() * 1000, limits::min(),
                       limits::max(), limits::infinity()})
    all.insert(all.end(), {size, -size});
  return all;
}

template <typename Second, typename T>
Second as_second(T y) {
  if constexpr (std::is_integral_v<Second>)
    return static_cast<Second>(std::fmin(std::fmax(y, -5000), 5000));
  else
    return y;
}

template <typename T, typename Got, typename Expected>
void expect_within(const char* name, exact bound, Got got, Expected expected) {
  std::vector<std::pair<T, T>> inputs;
  for (const T x : edges<T>())
    for (const T y : edges<T>()) inputs.emplace_back(x, y);
  std::mt19937 random(7);
  const auto draw = [&](bool is_wide) {
    const int spread = is_wide ? std::numeric_limits<T>::max_exponent - 1 : 8;
    const int exponent = std::uniform_int_distribution(-spread, spread)(random);
    return static_cast<T>(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), exponent));
  };
  for (int i = 0; i < 50000; ++i) inputs.push_back({draw(i % 4 == 0), draw(i % 3 == 0)});

  for (const auto& [x, y] : inputs)
    ASSERT_TRUE(test::is_within<T>(bound, got(x, y), expected(x, y)))
        << std::setprecision(18) << name << " with x = " << x << ", y = " << y << " gave "
        << got(x, y) << " for " << expected(x, y);
}

TEST(libclc, is_within_the_bounds_once_repaired) {
#define UNARY(T, name, suffix, bound)                                                \
  expect_within<T>(                                                                  \
      #name #suffix, bound, [](T x, T) { return __spoke_libclc_##name##suffix(x); }, \
      [](exact x, T) { return std::name(x); });
#define BINARY(T, name, suffix, bound, Second)                                         \
  expect_within<T>(                                                                    \
      #name #suffix, bound,                                                            \
      [](T x, T y) { return __spoke_libclc_##name##suffix(x, as_second<Second>(y)); }, \
      [](exact x, T y) { return std::name(x, as_second<Second>(y)); });
  ROWS
#undef BINARY
#undef UNARY
}

TEST(libclc, gives_the_exponents_that_the_host_does) {
  for (const float x : edges<float>()) EXPECT_EQ(__spoke_libclc_ilogbf(x), std::ilogb(x)) << x;
}

}  // namespace
