// DPC++'s number types and its counterparts of CUDA's intrinsics.
#include <cfenv>
#include <random>

#include <sycl/ext/intel/math.hpp>
#include <sycl/ext/oneapi/dot_product.hpp>
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include "harness/devices.hpp"

namespace {

namespace ex = sycl::ext::oneapi::experimental;
namespace math = sycl::ext::intel::math;
using sycl::bit_cast;
using sycl::ext::oneapi::bfloat16;

using numbers = test::on_every_device;

static_assert(std::is_same_v<decltype(bfloat16(1) * 2.0F), bfloat16>);
static_assert(bfloat16(257) == 256 && bfloat16(259) == 260 && -bfloat16(sycl::half(1.5F)) == -1.5F);
static_assert(static_cast<sycl::half>(bfloat16(3)) == 3);
static_assert(std::numeric_limits<bfloat16>::epsilon() == 0x1p-7F);

// Any bits but a NaN's. Every other pair is close in size, so that sums cancel.
std::vector<float> random_floats(std::size_t count) {
  std::mt19937 random(11);
  std::vector<float> values = {0, -0.0F, FLT_MAX, FLT_MAX, 1, -1, INFINITY, 3, 1.00390625F, 0};
  while (values.size() < count) {
    auto bits = static_cast<std::uint32_t>(random());
    if (values.size() % 4 == 1)
      bits = (bits & 0x81ffffffU) ^ bit_cast<std::uint32_t>(values.back());
    if (!std::isnan(bit_cast<float>(bits))) values.push_back(bit_cast<float>(bits));
  }
  return values;
}

TEST_P(numbers, bfloat16_keeps_eight_bits) {
  constexpr std::size_t count = 4096;
  const std::vector<float> values = random_floats(count);
  float* in = shared<float>(count);
  auto* out = shared<sycl::vec<bfloat16, 2>>(count);
  std::ranges::copy(values, in);
  queue
      .parallel_for(count,
                    [=](std::size_t i) {
                      const sycl::float2 pair(in[i], in[i]);
                      out[i] = {pair.convert<bfloat16>()[0],
                                pair.convert<bfloat16, sycl::rounding_mode::rtz>()[1]};
                    })
      .wait();
  for (std::size_t i = 0; i < count; ++i) {
    if (std::fpclassify(in[i]) == FP_SUBNORMAL) continue;  // a device may take these for zero
    int exponent = 0;
    const float digits = std::rint(256 * std::frexp(in[i], &exponent));
    ASSERT_EQ(float{out[i][0]}, std::ldexp(digits, exponent - 8)) << in[i];
    ASSERT_EQ(bit_cast<std::uint16_t>(out[i][1]), bit_cast<std::uint32_t>(in[i]) >> 16U) << in[i];
  }
}

TEST_P(numbers, bfloat16_has_arithmetic_math_and_group_algorithms) {
  float* out = shared<float>(6);
  out[0] = 3;
  queue
      .parallel_for(sycl::nd_range<1>(8, 8),
                    [=](sycl::nd_item<1> self) {
                      bfloat16 x = out[0];
                      const bfloat16 sum =
                          sycl::reduce_over_group(self.get_group(), x, std::plus());
                      if (self.get_local_id(0) != 0) return;
                      const sycl::marray<bfloat16, 2> pair(x++, bfloat16(NAN));
                      out[1] = sum / x;
                      out[2] = ex::fma(pair, pair, pair + 1)[0];
                      out[3] = ex::fmax(pair[1], ex::sqrt(x));
                      out[4] = ex::isnan(pair)[1] && !ex::isnan(x);
                      out[5] = x += 0.001F;
                    })
      .wait();
  EXPECT_EQ(std::vector(out + 1, out + 6), (std::vector<float>{6, 13, 2, 1, 4}));
}

using rounded = std::array<float, 4>;  // to the nearest, towards zero, up and down

template <typename Operation>
rounded by_the_processor(Operation operation) {
  rounded results{};
  int next = 0;
  for (const int mode : {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    const volatile float result = operation();
    results[next++] = result;
  }
  std::fesetround(FE_TONEAREST);
  return results;
}

#define IN_EACH_MODE(name, ...)                                                               \
  rounded {                                                                                   \
    math::name##_rn(__VA_ARGS__), math::name##_rz(__VA_ARGS__), math::name##_ru(__VA_ARGS__), \
        math::name##_rd(__VA_ARGS__)                                                          \
  }

TEST_P(numbers, named_roundings_agree_with_the_processors_modes) {
  constexpr std::size_t count = 2000;
  const std::vector<float> values = random_floats(2 * count);
  float* in = shared<float>(2 * count);
  auto* out = shared<std::array<rounded, 4>>(count);
  std::ranges::copy(values, in);
  queue
      .parallel_for(count,
                    [=](std::size_t i) {
                      const float x = in[2 * i], y = in[2 * i + 1];
                      out[i] = {IN_EACH_MODE(fadd, x, y), IN_EACH_MODE(fmul, x, y),
                                IN_EACH_MODE(int2float, math::float_as_int(x)),
                                IN_EACH_MODE(fdiv, x, y)};
                    })
      .wait();
  const auto config = device.get_info<sycl::info::device::single_fp_config>();
  const bool divides_exactly =
      std::ranges::count(config, sycl::info::fp_config::correctly_rounded_divide_sqrt) != 0;
  for (std::size_t i = 0; i < count; ++i) {
    const volatile float x = in[2 * i], y = in[2 * i + 1];
    const volatile int bits = bit_cast<int>(in[2 * i]);
    const rounded want[] = {by_the_processor([&] { return x + y; }),
                            by_the_processor([&] { return x * y; }),
                            by_the_processor([&] { return static_cast<float>(bits); }),
                            by_the_processor([&] { return x / y; })};
    for (int which = 0; which < (divides_exactly ? 4 : 3); ++which)
      if (!std::isnan(want[which][0]))
        ASSERT_EQ((bit_cast<std::array<int, 4>>(out[i][which])),
                  (bit_cast<std::array<int, 4>>(want[which])))
            << which << ": " << x << ", " << y;
  }
}

// The wanted values follow CUDA's documentation of each function.
TEST_P(numbers, cudas_integer_intrinsics_have_counterparts) {
  unsigned* in = shared<unsigned>(2);
  using results = std::array<unsigned, 16>;
  results* out = shared<results>(1);
  in[0] = 0x80ff017f, in[1] = 0xff020301;
  queue
      .single_task([=] {
        const unsigned x = in[0], y = in[1];
        *out = {math::vaddss4(x, y),
                math::vsubus4(x, y),
                math::vabsss4(x),
                math::vcmpgts2(x, y),
                math::vsetltu4(x, y),
                math::vavgs4(x, y),
                math::vsadu4(x, y),
                math::byte_perm(x, y, 0x7250),
                math::brev(x),
                unsigned(math::ffs(x << 4U) + 100 * math::clz(y >> 5U)),
                unsigned(math::mul24(x, y)),
                math::sad(x, y, 1),
                math::float2uint_rn(-float(x)),
                unsigned(math::float2int_ru(float(x))),
                math::bfloat16_as_ushort(math::uint2bfloat16_ru(x - 0x17e)),
                unsigned(sycl::ext::oneapi::dot_acc(int(x), y, 5))};
      })
      .wait();
  EXPECT_EQ(*out, (results{0x8001047f, 0x00fd007e, 0x7f01017f, 0x00000000, 0x01000100, 0xbf010240,
                           127 + 253 + 2 + 126, 0xffff037f, 0xfe80ff01, 505,
                           unsigned(-0xfe81LL * 0x020301), 0xff020301 - 0x80ff017f + 1, 0,
                           0x7fffffff, 0x4f01, unsigned(-128 * 255 - 2 + 3 + 127 + 5)}));
}

TEST_P(numbers, half_intrinsics_and_complex_numbers_work) {
  require(sycl::aspect::fp16);
  float* out = shared<float>(8);
  out[0] = 0.75F;
  queue
      .single_task([=] {
        const sycl::half2 pair(out[0], NAN);
        out[1] = math::hadd2_sat(pair, pair)[0] + math::hfma2_sat(pair, pair, pair)[1];
        out[2] = math::hgeu2(pair, pair)[1] + 2 * math::hbge2(pair, pair);
        out[3] = math::half2int_rd(math::hneg(pair[0]));
        ex::complex<float> z(4 * out[0], 4);
        out[4] = ex::abs(z);
        z *= ex::conj(z) / 5.0F;
        out[5] = ex::sqrt(z - 1.0F).real() * ex::exp(z - 5.0F).real();
        out[6] = (ex::complex<sycl::half>(1, 2) * ex::complex<sycl::half>(z)).imag();
      })
      .wait();
  const float want[] = {1, 1, -1, 5, 2, 10};
  for (int i = 0; i < 6; ++i) EXPECT_NEAR(out[i + 1], want[i], 1e-5) << i;
}

SPOKE_TEST_ON_EVERY_DEVICE(numbers);

}  // namespace
