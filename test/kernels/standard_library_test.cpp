// Ordinary C++ gives the same answers in a kernel as on the host.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numeric>
#include <optional>
#include <random>
#include <tuple>

#include "harness/devices.hpp"

namespace {

class standard_library : public test::on_every_device {
 protected:
  template <typename Function>
  void expect_as_on_host(Function function, double tolerance = 0) {
    constexpr int count = 100;
    double* results = shared<double>(count);
    queue.parallel_for(count, [=](int i) { results[i] = function(i); }).wait_and_throw();
    for (int i = 0; i < count; ++i) {
      const double expected = function(i);
      ASSERT_NEAR(results[i], expected, tolerance * std::abs(expected)) << i;
    }
  }
};

TEST_P(standard_library, arrays_and_algorithms) {
  const std::array<int, 6> captured = {5, 3, 9, 1, 7, 2};
  expect_as_on_host([=](int i) {
    std::array<int, 6> own = captured;
    own[i % 6] = i;
    std::reverse(own.begin(), own.begin() + i % 5);
    std::swap(own[0], *std::max_element(own.begin(), own.end()));
    return std::inner_product(own.begin(), own.end(), captured.begin(), 0) + std::clamp(i, 10, 20) +
           std::min({i, 50, own[1]}) + std::max(i, own[2]);
  });
}

TEST_P(standard_library, private_arrays_indexed_differently_by_each_item) {
  expect_as_on_host([](int i) {
    static constexpr short primes[] = {2, 3, 5, 7, 11, 13, 17};
    int sorted[40];
    const int count = 1 + i % 40;
    for (int n = 0; n < count; ++n) {
      const int value = (i + n) * primes[n % 7] % 101;
      int place = n;
      for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    return sorted[count / 2] * 1000 + sorted[count - 1];
  });
}

TEST_P(standard_library, tuples_pairs_and_optionals) {
  const std::tuple<char, double, std::pair<short, long>> captured{'a', 0.5, {3, 1L << 40}};
  expect_as_on_host([=](int i) {
    const auto [letter, weight, pair] = captured;
    const std::optional<int> third = i % 3 == 0 ? std::optional(i / 3) : std::nullopt;
    const bool before = std::make_tuple(i % 4, i) < std::make_tuple(2, 50);
    return letter + weight * third.value_or(-1) + pair.first * before +
           static_cast<double>(pair.second);
  });
}

template <typename T>
T complex_arithmetic(int i) {
  const std::complex<T> z(T(i) / 50 + 1, T(0.5)), w(2, -T(i) / 100);
  return std::abs(z * w + std::exp(z) / w) + std::norm(std::sqrt(z)) +
         std::arg(std::polar(T(2), z.imag())) + std::log(z).real();
}

TEST_P(standard_library, complex_numbers) {
  expect_as_on_host([](int i) { return complex_arithmetic<float>(i); }, 1e-5);
  expect_as_on_host([](int i) { return complex_arithmetic<double>(i); }, 1e-13);
}

TEST_P(standard_library, cmath) {
  expect_as_on_host(
      [](int i) {
        const float x = static_cast<float>(i) / 8 + 0.25F;
        int exponent = 0;
        double whole = 0;
        const double parts = std::frexp(x, &exponent) + std::modf(x, &whole);
        return parts + exponent + whole + std::pow(x, 3) + std::sqrt(i) + std::exp(-x) +
               std::atan2(x, 2.0F) + std::fmod(x, 0.75) + static_cast<double>(std::lround(x)) +
               std::abs(i - 50) + std::isfinite(x) + std::ldexp(x, i % 5) + sinf(x) + std::erf(x);
      },
      1e-6);
}

TEST_P(standard_library, random_distributions) {
  expect_as_on_host(
      [](int i) {
        std::minstd_rand engine(i + 1);
        double sum = std::uniform_real_distribution<float>(1, 2)(engine);
        sum += std::generate_canonical<double, 53>(engine);
        sum += std::normal_distribution<double>(10, 1)(engine);
        return sum + std::uniform_int_distribution<int>(1, 6)(engine);
      },
      1e-6);
}

constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

TEST_P(standard_library, recursion_that_constants_end) {
  expect_as_on_host([](int i) {
    std::array<int, 9> window{};
    for (int n = 0; n < 9; ++n) window[n] = (i + n) * (n + 7) % 23;
    std::sort(window.begin(), window.end());
    return window[4] + factorial(5);
  });
}

TEST_P(standard_library, names_stay_unambiguous_with_both_namespaces_in_use) {
  using namespace std;
  using namespace sycl;
  expect_as_on_host(
      [](int i) {
        const float x = static_cast<float>(i);
        const uint bits = bit_cast<uint>(x);
        return sqrt(x) + sqrt(i) + cos(0.5 * i) + pow(x, 2) + fmax(x, 3.0F) + fabs(-x) + abs(i) +
               abs(x) + min(i, 7) + max(x, 2.0F) + clamp(i, 1, 5) + rsqrt(x + 1) + isnan(x) +
               plus<ulong>()(bits % 7, 1) + fmax(float2(x, 1), float2(2, 3)).x() +
               distance(float2(x, 0), float2(0, 0));
      },
      1e-6);
}

TEST_P(standard_library, spans_view_usm) {
  int* values = shared<int>(10);
  std::iota(values, values + 10, 0);
  const sycl::span<int> all(values, 10);
  queue
      .single_task([=] {
        int own[] = {100, 200};
        const sycl::span fixed(own);
        static_assert(decltype(fixed.subspan<1>())::extent == 1);
        const sycl::span<const int> middle = all.subspan(2, 3);
        all.back() = std::accumulate(middle.begin(), middle.end(), fixed.last<1>()[0]);
        all.front() = static_cast<int>(sycl::as_bytes(middle).size());
      })
      .wait();
  EXPECT_EQ(values[9], 209);
  EXPECT_EQ(values[0], 12);
}

static_assert(sycl::is_device_copyable_v<const std::tuple<int, std::pair<float, char>>>);
static_assert(!sycl::is_device_copyable_v<std::optional<std::vector<int>>>);

SPOKE_TEST_ON_EVERY_DEVICE(standard_library);

}  // namespace
