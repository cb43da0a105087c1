// The functions that the compiler supplies to kernels, against the host's C library.
#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>

#include "harness/devices.hpp"

namespace {

constexpr const char* function_names[] = {
    "product", "quotient", "abs",  "arg",  "proj", "exp",  "log",  "sqrt",  "pow",   "sin",  "cos",
    "tan",     "sinh",     "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh"};
constexpr std::size_t function_count = std::size(function_names);

template <typename T>
void apply_all(std::complex<T> z, std::complex<T> w, std::complex<T>* results) {
  const std::complex<T> all[function_count] = {
      z * w,         z / w,         std::abs(z),    std::arg(z),  std::proj(z), std::exp(z),
      std::log(z),   std::sqrt(z),  std::pow(z, w), std::sin(z),  std::cos(z),  std::tan(z),
      std::sinh(z),  std::cosh(z),  std::tanh(z),   std::asin(z), std::acos(z), std::atan(z),
      std::asinh(z), std::acosh(z), std::atanh(z)};
  for (std::size_t i = 0; i < function_count; ++i) results[i] = all[i];
}

class device_library : public test::on_every_device {
 protected:
  template <typename T>
  void check_complex_functions() {
    using number = std::complex<T>;
    // Both sides of each branch cut and a point near the unit circle, then anywhere.
    std::vector<number> points{{-2, 0.0}, {-2, -0.0}, {2, 0.0},   {2, -0.0},     {0.0, 2},
                               {-0.0, 2}, {0.0, -2},  {-0.0, -2}, {1, 0.015625}, {25, 1}};
    std::mt19937 random(7);
    std::uniform_real_distribution<T> part(-3, 3);
    while (points.size() < 200) points.push_back({part(random), part(random)});

    const std::size_t count = points.size();
    auto* inputs = shared<number>(count);
    auto* results = shared<number>(count * function_count);
    std::copy(points.begin(), points.end(), inputs);
    queue
        .parallel_for(count - 1,
                      [=](std::size_t i) {
                        apply_all(inputs[i], inputs[count - 1 - i / 2],
                                  results + i * function_count);
                      })
        .wait_and_throw();

    for (std::size_t i = 0; i + 1 < count; ++i) {
      std::complex<long double> wanted[function_count];
      apply_all<long double>(inputs[i], inputs[count - 1 - i / 2], wanted);
      for (std::size_t f = 0; f < function_count; ++f) {
        const std::complex<long double> got = results[i * function_count + f];
        ASSERT_LE(std::abs(got - wanted[f]),
                  32 * std::numeric_limits<T>::epsilon() * std::abs(wanted[f]))
            << function_names[f] << inputs[i] << " gave " << got << ", not " << wanted[f];
      }
    }
  }
};

TEST_P(device_library, complex_float_functions_match_the_host) { check_complex_functions<float>(); }

TEST_P(device_library, complex_double_functions_match_the_host) {
  check_complex_functions<double>();
}

TEST_P(device_library, complex_arithmetic_keeps_infinities_and_extreme_sizes) {
  using number = std::complex<float>;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const number values[] = {{infinity, infinity}, {1, 0}, {0, 0}, {3e30F, 4e30F}, {3e-30F, 4e-30F}};
  auto* z = shared<number>(10);
  std::copy_n(values, 5, z);
  queue
      .single_task([=] {
        z[5] = z[0] * z[1];
        z[6] = z[1] / z[2];
        z[7] = z[1] / z[0];
        z[8] = z[3] / std::conj(z[3]);
        z[9] = z[4] / std::conj(z[4]);
      })
      .wait_and_throw();
  EXPECT_EQ(z[5], number(infinity, infinity));
  EXPECT_EQ(z[6].real(), infinity);
  EXPECT_EQ(z[7], number(0, 0));
  EXPECT_LT(std::abs(z[8] - number(-0.28F, 0.96F)), 1e-6);
  EXPECT_LT(std::abs(z[9] - number(-0.28F, 0.96F)), 1e-6);
}

TEST_P(device_library, string_and_integer_functions_give_the_standard_results) {
  auto* text = shared<char>(16);
  std::memcpy(text, "abc\0x\0abc\0y\0\xff", 14);
  auto* numbers = shared<int>(10, -7);
  queue
      .single_task([=] {
        numbers[0] = static_cast<int>(std::strlen(text));
        numbers[1] = std::strcmp(text, text + 6);
        numbers[2] = std::memcmp(text, text + 6, 5) < 0;
        numbers[3] = std::strncmp(text + 12, text, 1) > 0;
        numbers[4] = static_cast<int>(static_cast<char*>(std::memchr(text, 'y', 14)) - text);
        numbers[5] = std::memchr(text, 'y', 10) == nullptr;
        numbers[6] = std::div(numbers[6], 2).rem;
        numbers[7] = static_cast<int>(std::scalbln(numbers[7] * 1.0F, 3L));
        numbers[8] = std::isnan(std::nanf(text + 3));
        numbers[9] = std::abs(numbers[9]);
      })
      .wait_and_throw();
  EXPECT_EQ(std::vector(numbers, numbers + 10), (std::vector{3, 0, 1, 1, 10, 1, -1, -56, 1, 7}));
}

SPOKE_TEST_ON_EVERY_DEVICE(device_library);

}  // namespace
