// Compares math with the host's long double, within the bounds of OpenCL's full profile.
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "harness/devices.hpp"
#include "harness/precision.hpp"

namespace {

using test::exact;
using test::is_within;

constexpr exact pi = std::numbers::pi_v<exact>;
constexpr exact undefined = std::numeric_limits<exact>::quiet_NaN();

exact sin_pi(exact x) {
  if (std::isfinite(x) && x == std::trunc(x)) return std::copysign(0.0L, x);
  const exact turn = std::remainder(x, 2.0L);
  return std::sin(pi * (std::abs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}

exact cos_pi(exact x) { return std::sin(pi * (0.5L - std::abs(std::remainder(x, 2.0L)))); }

exact root(exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return undefined;
  return std::copysign(std::pow(std::abs(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

exact power_of_positive(exact x, exact y) {
  return x < 0 ? undefined : std::exp(y * std::log(std::abs(x)));
}

exact fraction(exact x, exact below_one) {
  if (std::isinf(x) || x == 0) return std::copysign(0.0L, x);
  return std::isnan(x) ? x : std::min(x - std::floor(x), below_one);
}

exact sign_of_gamma(exact x) {
  int sign = 0;
  lgammal_r(x, &sign);
  return sign;
}

// Its low seven bits, with its sign.
exact quotient(exact x, exact y) {
  const exact rest = std::remainder(x, y);
  if (std::isnan(rest) || std::isinf(y)) return 0;
  return std::lround((std::fmod(x, 128 * y) - rest) / y) % 128;
}

// Bounds are in units in the last place. Both sides may use the reals x and y, and the int n.
// clang-format off
#define AS_IN_C(name, bound, ...) ROW(bound, sycl::name(__VA_ARGS__), std::name(__VA_ARGS__))
#define ROWS \
  AS_IN_C(acos, 4, x) AS_IN_C(acosh, 4, x) AS_IN_C(asin, 4, x) AS_IN_C(asinh, 4, x) \
  AS_IN_C(atan, 5, x) AS_IN_C(atanh, 5, x) AS_IN_C(atan2, 6, x, y) AS_IN_C(cbrt, 2, x) \
  AS_IN_C(ceil, 0, x) AS_IN_C(copysign, 0, x, y) AS_IN_C(cos, 4, x) AS_IN_C(cosh, 4, x) \
  AS_IN_C(erf, 16, x) AS_IN_C(erfc, 16, x) AS_IN_C(exp, 3, x) AS_IN_C(exp2, 3, x) \
  AS_IN_C(expm1, 3, x) AS_IN_C(fabs, 0, x) AS_IN_C(fdim, 0.5, x, y) AS_IN_C(floor, 0, x) \
  AS_IN_C(fma, 0.5, x, y, x) AS_IN_C(fmod, 0, x, y) AS_IN_C(hypot, 4, x, y) \
  AS_IN_C(ldexp, 0.5, x, n) AS_IN_C(log, 3, x) AS_IN_C(log2, 3, x) AS_IN_C(log10, 3, x) \
  AS_IN_C(log1p, 2, x) AS_IN_C(logb, 0, x) AS_IN_C(pow, 16, x, y) AS_IN_C(remainder, 0, x, y) \
  AS_IN_C(rint, 0, x) AS_IN_C(round, 0, x) AS_IN_C(sin, 4, x) AS_IN_C(sinh, 4, x) \
  AS_IN_C(sqrt, 0.5, x) AS_IN_C(tan, 5, x) AS_IN_C(tanh, 5, x) AS_IN_C(tgamma, 16, x) \
  AS_IN_C(trunc, 0, x) AS_IN_C(isfinite, 0, x) AS_IN_C(isinf, 0, x) AS_IN_C(isnan, 0, x) \
  AS_IN_C(signbit, 0, x) AS_IN_C(islessgreater, 0, x, y) AS_IN_C(isunordered, 0, x, y) \
  ROW(0, sycl::fabs(sycl::fmax(x, y)), std::abs(std::fmax(x, y))) \
  ROW(0, sycl::fabs(sycl::fmin(x, y)), std::abs(std::fmin(x, y))) \
  ROW(0, sycl::fabs(sycl::maxmag(x, y)), std::fmax(std::abs(x), std::abs(y))) \
  ROW(0, sycl::fabs(sycl::minmag(x, y)), std::fmin(std::abs(x), std::abs(y))) \
  ROW(3, sycl::exp10(x), std::pow(10.0L, x)) \
  ROW(2, sycl::rsqrt(x), 1 / std::sqrt(x)) \
  ROW(5, sycl::acospi(x), std::acos(x) / pi) \
  ROW(5, sycl::asinpi(x), std::asin(x) / pi) \
  ROW(5, sycl::atanpi(x), std::atan(x) / pi) \
  ROW(6, sycl::atan2pi(x, y), std::atan2(x, y) / pi) \
  ROW(4, sycl::sinpi(x), sin_pi(x)) \
  ROW(4, sycl::cospi(x), cos_pi(x)) \
  ROW(6, sycl::tanpi(x), sin_pi(x) / cos_pi(x)) \
  ROW(16, sycl::pown(x, n), std::pow(x, n)) \
  ROW(16, sycl::powr(x, y), power_of_positive(x, y)) \
  ROW(16, sycl::rootn(x, n), root(x, n)) \
  ROW(2, sycl::degrees(x), x * 180 / pi) \
  ROW(2, sycl::radians(x), x * pi / 180) \
  ROW(0, sycl::modf(x, &real), std::modf(x, &real)) \
  ROW(0, (sycl::modf(x, &real), real), std::trunc(x)) \
  ROW(4, sycl::sincos(x, &real), std::sin(x)) \
  ROW(4, (sycl::sincos(x, &real), real), std::cos(x)) \
  ROW(0, sycl::frexp(x, &integer), std::frexp(x, &integer)) \
  ROW(0, (sycl::frexp(x, &integer), integer), (std::frexp(x, &integer), std::isfinite(x) ? integer : 0)) \
  ROW(0, sycl::remquo(x, y, &integer), std::remainder(x, y)) \
  ROW(0, (sycl::remquo(x, y, &integer), integer), quotient(x, y)) \
  ROW(0, (sycl::lgamma_r(x, &integer), integer), sign_of_gamma(x)) \
  ROW(0, sycl::sign(x), std::isnan(x) ? 0 : x == 0 ? x : std::copysign(1.0L, x)) \
  ROW(0, sycl::step(x, y), y < x ? 0 : 1) \
  ROW(0, (sycl::fract(x, &real), real), std::floor(x)) \
  ROW(0.5, sycl::fract(x, &real), fraction(x, 1 - epsilon / 2)) \
  ROW(0, sycl::isfinite(x) && x != 0 ? sycl::ilogb(x) : 0, std::isfinite(x) && x != 0 ? std::ilogb(x) : 0)
// clang-format on

struct row {
  const char* name;
  double bound;
  exact (*expected)(exact x, exact y, int n, exact epsilon, exact real, int integer);
};

#define ROW(bound, on_device, on_host)                                                           \
  {#on_device, bound,                                                                            \
   [](exact x, [[maybe_unused]] exact y, [[maybe_unused]] int n, [[maybe_unused]] exact epsilon, \
      [[maybe_unused]] exact real, [[maybe_unused]] int integer) -> exact { return on_host; }},
const row rows[] = {ROWS};
#undef ROW

template <typename T>
void evaluate_rows(T x, T y, int n, T* results) {
  T real;
  int integer;
#define ROW(bound, on_device, on_host) *results++ = on_device;
  ROWS
#undef ROW
}

class math : public test::on_every_device {
 protected:
  template <typename T>
  void expect_within_bounds() {
    using limits = std::numeric_limits<T>;
    std::vector<T> special = {limits::quiet_NaN()};
    for (const T size : {T(0), T(0.5), T(1), T(1.5), T(2), T(3), T(100), limits::denorm_min(),
                         limits::min(), limits::max(), limits::infinity()})
      special.insert(special.end(), {size, -size});

    struct input {
      T x, y;
      int n;
    };
    const std::size_t pairs = special.size() * special.size(), count = pairs + 1500;
    input* inputs = shared<input>(count);
    std::mt19937 random(3);
    const auto draw = [&](int spread) {
      const int exponent = std::uniform_int_distribution(-spread, spread)(random);
      return static_cast<T>(
          std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random), exponent));
    };
    for (std::size_t i = 0; i < count; ++i) {
      const int n = static_cast<int>(i % 13) - 6;
      inputs[i] = i < pairs ? input{special[i / special.size()], special[i % special.size()], n}
                            : input{draw(i % 4 == 0 ? limits::max_exponent - 1 : 5), draw(4), n};
    }

    constexpr std::size_t width = std::size(rows);
    T* results = shared<T>(count * width);
    queue
        .parallel_for(count,
                      [=](std::size_t i) {
                        evaluate_rows(inputs[i].x, inputs[i].y, inputs[i].n, results + i * width);
                      })
        .wait_and_throw();

    std::vector<T> on_host(count * width);
    for (std::size_t i = 0; i < count; ++i)
      evaluate_rows(inputs[i].x, inputs[i].y, inputs[i].n, &on_host[i * width]);

    for (std::size_t r = 0; r < width; ++r)
      for (std::size_t i = 0; i < count; ++i) {
        const auto [x, y, n] = inputs[i];
        const exact got = results[i * width + r], host_got = on_host[i * width + r];
        const exact expected = rows[r].expected(x, y, n, limits::epsilon(), 0, 0);
        if (is_within<T>(rows[r].bound, got, expected) &&
            is_within<T>(rows[r].bound, host_got, expected))
          continue;
        ADD_FAILURE() << std::setprecision(18) << rows[r].name << " with x = " << x << ", y = " << y
                      << ", n = " << n << " gave " << got << " in a kernel and " << host_got
                      << " on the host, for " << expected;
        break;
      }
  }

  template <typename To, typename From>
  void expect_directed_rounding() {
    constexpr int count = 500;
    std::mt19937_64 random(6);
    auto* in = shared<sycl::vec<From, 1>>(count);
    for (int i = 0; i < count; ++i) {
      const auto bits = static_cast<std::int64_t>(random()) >> random() % 64;
      in[i] = static_cast<From>(bits);
      if constexpr (!std::is_integral_v<From>) in[i] = sycl::ldexp(in[i], i % 200 - 160);
    }
    auto* got = shared<sycl::vec<To, 4>>(count);
    queue
        .parallel_for(count,
                      [=](int i) {
                        using enum sycl::rounding_mode;
                        got[i] = {
                            in[i].template convert<To, rtn>(), in[i].template convert<To, rtp>(),
                            in[i].template convert<To, rtz>(), in[i].template convert<To, rte>()};
                      })
        .wait();
    for (int i = 0; i < count; ++i) {
      const exact value = in[i][0], below = got[i][0], above = got[i][1];
      SCOPED_TRACE(value);
      const bool is_exact = below == value;
      ASSERT_TRUE(is_exact ? above == value : below < value && value < above);
      ASSERT_EQ(sycl::nextafter(got[i][0], got[i][1]), got[i][1]);
      ASSERT_EQ(exact{got[i][2]}, value < 0 ? above : below);
      ASSERT_TRUE(is_within<To>(0.5, got[i][3], value));
    }
  }
};

TEST_P(math, in_float_is_within_its_bounds) { expect_within_bounds<float>(); }
TEST_P(math, in_double_is_within_its_bounds) { expect_within_bounds<double>(); }

TEST_P(math, in_half_is_within_its_bounds) {
  require(sycl::aspect::fp16);
  expect_within_bounds<sycl::half>();
}

TEST_P(math, on_points_is_within_its_bounds) {
  constexpr int count = 600;
  std::mt19937 random(5);
  auto* points = shared<sycl::float3>(count + 1);
  for (int i = 0; i <= count; ++i) {
    const int exponent = std::uniform_int_distribution(-120, 120)(random);
    for (int k = 0; k < 3; ++k)
      points[i][k] = std::ldexp(std::uniform_real_distribution(-1.0F, 1.0F)(random), exponent + k);
  }
  auto* got = shared<sycl::marray<float, 3>>(count);
  queue
      .parallel_for(count,
                    [=](int i) {
                      got[i] = {sycl::length(points[i]), sycl::distance(points[i], points[i + 1]),
                                sycl::normalize(points[i]).y()};
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    const sycl::double3 p = points[i].convert<double>(), d = p - points[i + 1].convert<double>();
    const exact length = std::hypot(p.x(), p.y(), p.z());
    ASSERT_TRUE(is_within<float>(4.25, got[i][0], length)) << i;
    ASSERT_TRUE(is_within<float>(8.5, got[i][1], std::hypot(d.x(), d.y(), d.z()))) << i;
    ASSERT_TRUE(is_within<float>(5, got[i][2], p.y() / length)) << i;
  }
}

TEST_P(math, converts_to_the_neighbour_that_the_rounding_names) {
  expect_directed_rounding<float, double>();
  expect_directed_rounding<float, std::uint32_t>();
  expect_directed_rounding<double, std::int64_t>();
}

TEST_P(math, converts_to_the_half_that_the_rounding_names) {
  require(sycl::aspect::fp16);
  expect_directed_rounding<sycl::half, float>();
  expect_directed_rounding<sycl::half, int>();
}

TEST_P(math, gives_the_neighbour_of_a_half) {
  require(sycl::aspect::fp16);
  float* x = shared<float>(1, -2.25F);
  queue.single_task([=] { *x = sycl::nextafter(sycl::half(*x), sycl::half(-3)); }).wait();
  EXPECT_EQ(*x, -2.25 - 0x1p-9);
}

TEST_P(math, gives_second_results_and_neighbours) {
  float* x = shared<float>(1, -2.25F);
  float* got = shared<float>(11);
  queue
      .single_task([=] {
        int integer = 0;
        got[0] = sycl::fract(*x, sycl::global_ptr<float>(got + 1));
        got[2] = sycl::fract(*x * 1e-20F, got + 3);
        got[4] = sycl::remquo(*x * 100, 2.0F, &integer);
        got[5] = integer;
        got[6] = sycl::round(sycl::lgamma_r(*x, &integer) * 1000);
        got[7] = integer;
        got[8] = sycl::ilogb(*x);
        got[9] = sycl::nextafter(*x, 0.0F);
        got[10] = sycl::pown(*x / 2.25F, (1 << 24) + 1);
      })
      .wait();
  EXPECT_EQ(std::vector(got, got + 11), (std::vector<float>{0.75, -3, 1 - 0x1p-24, -1, -1, -112,
                                                            556, -1, 1, -2.25 + 0x1p-22, -1}));
}

TEST_P(math, that_is_native_or_half_precision_has_ten_good_bits) {
  constexpr int count = 50, width = 28;
  float* got = shared<float>(count * width);
#define BOTH_WAYS(call) *next++ = sycl::native::call, *next++ = sycl::half_precision::call
  queue
      .parallel_for(count,
                    [=](int i) {
                      const float x = 0.1F + static_cast<float>(i) / 64;
                      float* next = got + i * width;
                      BOTH_WAYS(cos(x)), BOTH_WAYS(sin(x)), BOTH_WAYS(tan(x)), BOTH_WAYS(exp(x)),
                          BOTH_WAYS(exp2(x));
                      BOTH_WAYS(exp10(x)), BOTH_WAYS(log(x)), BOTH_WAYS(log2(x)),
                          BOTH_WAYS(log10(x)), BOTH_WAYS(sqrt(x));
                      BOTH_WAYS(rsqrt(x)), BOTH_WAYS(recip(x)), BOTH_WAYS(divide(3, x)),
                          BOTH_WAYS(powr(sycl::float2(x), 2.5F).y());
                    })
      .wait();
#undef BOTH_WAYS
  for (int i = 0; i < count; ++i) {
    const double x = 0.1F + static_cast<float>(i) / 64;
    const double expected[] = {cos(x),      sin(x), tan(x),  exp(x),     exp2(x),
                               exp10(x),    log(x), log2(x), log10(x),   sqrt(x),
                               1 / sqrt(x), 1 / x,  3 / x,   pow(x, 2.5)};
    for (int k = 0; k < width; ++k)
      ASSERT_NEAR(got[i * width + k], expected[k / 2], std::abs(expected[k / 2]) / 1024)
          << k << " of " << x;
  }
}

SPOKE_TEST_ON_EVERY_DEVICE(math);

}  // namespace
