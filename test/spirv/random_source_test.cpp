// Runs the functions of random_functions.py on every device and on the host.
#include <cstdint>
#include <random>
#include <tuple>

#include "harness/devices.hpp"

namespace {

using word = std::uint64_t;
using wide = unsigned __int128;

// Reaches all of a wide type's bits.
template <typename T>
T spread(word x) {
  return static_cast<T>(static_cast<wide>(x * 0x9e3779b97f4a7c15) << 64U | x);
}

template <typename T>
word fold(T x) {
  return static_cast<word>(x) + 3 * static_cast<word>(static_cast<wide>(x) >> 64U);
}

template <typename T>
T divisor(T x) {
  return x == T(0) || x == T(-1) ? T(1) : x;
}

#define DEFINE_CHECKED(operation)                                           \
  template <typename T>                                                     \
  word checked_##operation(T x, T y) {                                      \
    T result;                                                               \
    const bool overflows = __builtin_##operation##_overflow(x, y, &result); \
    return fold(result) + overflows;                                        \
  }
DEFINE_CHECKED(add)
DEFINE_CHECKED(sub)
DEFINE_CHECKED(mul)

// A quarter of the value is in range, however it was rounded.
template <typename T>
word through_float(T x) {
  return fold(static_cast<T>(static_cast<float>(x >> 1) * 0.5F));
}

#include "random_functions.hpp"

class random_source : public test::on_every_device {
 protected:
  template <typename Function>
  void compare(const Function& function, unsigned seed) {
    constexpr std::size_t count = 203;
    std::mt19937_64 random(seed);
    word* input = shared<word>(count);
    word* output = shared<word>(count);
    for (std::size_t i = 0; i < count; ++i) input[i] = random() >> (i % 64);
    queue.parallel_for(count, [=](sycl::id<1> i) { output[i] = function(input[i]); });
    queue.wait_and_throw();
    for (std::size_t i = 0; i < count; ++i)
      ASSERT_EQ(output[i], function(input[i])) << "function " << seed << ", item " << i;
  }
};

TEST_P(random_source, gives_the_same_results_as_on_the_host) {
  unsigned seed = 0;
  std::apply([&](const auto&... function) { (compare(function, seed++), ...); },
             random_functions{});
}

SPOKE_TEST_ON_EVERY_DEVICE(random_source);

}  // namespace
