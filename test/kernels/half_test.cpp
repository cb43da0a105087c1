// sycl::half as a number type: its arithmetic, and what the standard library knows of it.
#include <cstdint>
#include <limits>
#include <random>
#include <sstream>
#include <unordered_set>

#include "harness/devices.hpp"
#include "harness/precision.hpp"

namespace {

using sycl::half;
using test::exact;
using limits = std::numeric_limits<half>;

constexpr std::uint16_t bits_of(half value) { return sycl::bit_cast<std::uint16_t>(value); }
constexpr half from_bits(unsigned bits) {
  return sycl::bit_cast<half>(static_cast<std::uint16_t>(bits));
}

static_assert(bits_of(limits::max()) == 0x7bff && bits_of(limits::lowest()) == 0xfbff);
static_assert(bits_of(limits::min()) == 0x0400 && bits_of(limits::denorm_min()) == 1);
static_assert(bits_of(1 + limits::epsilon()) == bits_of(1) + 1);
static_assert(limits::is_specialized && limits::has_infinity && limits::infinity() > limits::max());

// The value of a finite half, from the format's definition.
exact decoded(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const exact fraction = (bits & 1023U) + (exponent == 0 ? 0 : 1024);
  return std::ldexp(bits >> 15U == 0 ? fraction : -fraction, std::max(exponent, 1) - 25);
}

TEST(half, survives_being_printed_and_read) {
  for (unsigned bits = 0; bits < 0x7c00; bits += 7) {
    std::stringstream text;
    text.precision(limits::max_digits10);
    text << -from_bits(bits);
    half read = 1;
    ASSERT_TRUE(text >> read);
    ASSERT_EQ(bits_of(read), bits | 0x8000U) << text.str();
  }
  half kept = 3;
  std::istringstream nonsense("x");
  EXPECT_FALSE(nonsense >> kept);
  EXPECT_EQ(kept, 3);
}

TEST(half, hashes_equal_values_alike) {
  EXPECT_EQ(std::hash<half>()(0.0F), std::hash<half>()(-0.0F));
  EXPECT_EQ((std::unordered_set<half>{0.0F, -0.0F, 2048, 2049, 2050}).size(), 3U);
}

class halves : public test::on_every_device {};

TEST_P(halves, have_correctly_rounded_arithmetic) {
  require(sycl::aspect::fp16);
  constexpr unsigned count = 2 * 0x7c00;  // every finite half
  std::mt19937 random(8);
  const auto finite = [](unsigned i) { return from_bits(i / 2 | i % 2 << 15U); };
  auto* in = shared<sycl::half2>(count);
  for (unsigned i = 0; i < count; ++i) in[i] = {finite(i), finite(random() % count)};
  auto* got = shared<sycl::half4>(count);
  queue
      .parallel_for(count,
                    [=](unsigned i) {
                      const half x = in[i].x(), y = in[i].y();
                      got[i] = {x + y, x - y, x * y, x / y};
                    })
      .wait_and_throw();

  for (unsigned i = 0; i < count; ++i) {
    const exact x = decoded(bits_of(in[i].x())), y = decoded(bits_of(in[i].y()));
    const exact expected[] = {x + y, x - y, x * y, x / y};
    for (int k = 0; k < 4; ++k)
      ASSERT_TRUE(test::is_within<half>(0.5, got[i][k], expected[k]))
          << x << ' ' << "+-*/"[k] << ' ' << y << " gave " << got[i][k];
  }
}

SPOKE_TEST_ON_EVERY_DEVICE(halves);

}  // namespace
