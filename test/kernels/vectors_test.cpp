// vec, marray and half, and the functions that work on their elements.
#define SYCL_SIMPLE_SWIZZLES

#include <cstdint>
#include <limits>
#include <random>

#include "harness/devices.hpp"

namespace {

using namespace sycl;

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(double16) == 64);
static_assert(sizeof(mfloat3) == 12 && sizeof(marray<float2, 3>) == 24 && sizeof(half) == 2);
static_assert(std::is_trivial_v<float4> && std::is_trivially_copyable_v<mint3>);
static_assert(!std::is_constructible_v<int4, int2, int> && !std::is_convertible_v<int, int4>);
static_assert(std::is_same_v<decltype(double2() < 1), long2>);
static_assert(std::is_same_v<decltype(half() * 2), half> &&
              std::is_same_v<decltype(half() * 2.0F), float>);
static_assert(std::is_same_v<decltype(vec(1.0F, 2.0F)), float2>);

template <typename T>
concept can_add_to = requires(T left) { static_cast<T>(left) += 1; };
template <typename T>
concept has_remainder = requires(T x) { x % x; };
template <typename T>
concept can_count = requires(T x) { ++x; };
static_assert(can_count<half2> && !can_count<vec<bool, 2>> && !can_count<mbool2>);
template <typename To, typename From>
concept can_cast_bits = requires(From x) { sycl::bit_cast<To>(x); };
static_assert(can_cast_bits<int4, float3> && !can_cast_bits<int4, mfloat3>);
using distinct = decltype(std::declval<int4&>().zx());
using repeating = decltype(std::declval<int4&>().zz());
using read_only = decltype(std::declval<const int4&>().zx());
static_assert(can_add_to<distinct> && !can_add_to<repeating> && !can_add_to<read_only>);
static_assert(can_add_to<int4&> && !can_add_to<const int4&> && !can_add_to<vec<std::byte, 2>&>);
static_assert(std::is_assignable_v<distinct, repeating> && !std::is_assignable_v<repeating, int2> &&
              !std::is_copy_assignable_v<repeating> && !std::is_copy_assignable_v<read_only>);
static_assert(has_remainder<mint2> && !has_remainder<half2> && !has_remainder<float4>);
static_assert(int4(1, 2, 3, 4).wzyx().odd()[0] == 3);
static_assert(std::is_same_v<decltype(logical_or<int>()(1, 2)), int>);

// The specification fixes the order of the template arguments.
static_assert(std::is_same_v<decltype(step<float2>(0, float2())), float2>);
static_assert(std::is_same_v<decltype(sycl::fract<float*>(1.0F, nullptr)), float>);
static_assert(std::is_same_v<decltype(sycl::min<std::size_t>(1, 2)), std::size_t>);

template <typename Array>
bool holds(const Array& array, std::initializer_list<double> expected) {
  bool right = array.size() == expected.size();
  for (std::size_t i = 0; right && i < expected.size(); ++i)
    right = array[i] == expected.begin()[i];
  return right;
}

// Ends the checks with the line of the first one that fails.
#define CHECK(...) \
  if (!(__VA_ARGS__)) return __LINE__

class vectors : public test::on_every_device {
 protected:
  // `checks` gets a 1 that the compiler cannot see, and returns 0 if all is well.
  template <typename Checks>
  void expect_on_host_and_device(Checks checks) {
    EXPECT_EQ(checks(1), 0) << "is the line that failed on the host";
    int* lines = shared<int>(20, 1);
    queue.parallel_for(20, [=](int i) { lines[i] = checks(lines[i]); }).wait_and_throw();
    for (int i = 0; i < 20; ++i) ASSERT_EQ(lines[i], 0) << "is the line that failed in a kernel";
  }

  template <typename T>
  void expect_integer_functions() {
    using limits = std::numeric_limits<T>;
    constexpr int count = 400, width = 8 * sizeof(T);
    using results = marray<T, 11>;
    std::mt19937_64 random(4);
    const T edges[] = {0, 1, static_cast<T>(-1), limits::min(), limits::max()};
    T* in = shared<T>(count + 2);
    for (int i = 0; i < count + 2; ++i)
      in[i] = i < count / 2 ? edges[random() % 5] : static_cast<T>(random());
    results* got = shared<results>(count);
    queue
        .parallel_for(count,
                      [=](int i) {
                        const T x = in[i], y = in[i + 1], z = in[i + 2];
                        got[i] = {abs_diff(x, y), add_sat(x, y), sub_sat(x, y),    hadd(x, y),
                                  rhadd(x, y),    mul_hi(x, y),  mad_sat(x, y, z), clz(x),
                                  ctz(x),         popcount(x),   rotate(x, y)};
                      })
        .wait();

    using wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    const auto saturate = [](auto value) {
      return std::clamp<decltype(value)>(value, limits::min(), limits::max());
    };
    for (int i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8_t is a number here
      const __int128 x = in[i], y = in[i + 1];
      const wide product = static_cast<wide>(x) * static_cast<wide>(y);
      const auto bits = static_cast<std::make_unsigned_t<T>>(x);
      const results expected = {x < y ? y - x : x - y,
                                saturate(x + y),
                                saturate(x - y),
                                (x + y) >> 1,
                                (x + y + 1) >> 1,
                                product >> width,
                                saturate(product + in[i + 2]),
                                std::countl_zero(bits),
                                std::countr_zero(bits),
                                std::popcount(bits),
                                std::rotl(bits, static_cast<int>(y & (width - 1)))};
      ASSERT_EQ(std::vector(got[i].begin(), got[i].end()),
                std::vector(expected.begin(), expected.end()))
          << +in[i] << " and " << +in[i + 1];
    }
  }
};

TEST_P(vectors, have_operators_that_work_on_each_element) {
  expect_on_host_and_device([](int one) {
    int4 v(one, int2(2, 3), 4);
    CHECK(holds(10 - v * 2 + v % 2, {9, 6, 5, 2}));
    CHECK(holds(v > 2, {0, 0, -1, -1}) && holds(!(v & 1), {0, -1, 0, -1}));
    const int4 before = v++;
    v <<= 1;
    CHECK(holds(before, {1, 2, 3, 4}) && holds(v, {4, 6, 8, 10}) && holds(~-v, {3, 5, 7, 9}));
    v *= v.x();
    CHECK(holds(v, {16, 24, 32, 40}));
    CHECK(holds(uchar2(200, one) + uchar2(100), {44, 101}));
    CHECK(vec<float, 1>(one) * 2.5 == 2.5F);
    marray<double, 5> m(mdouble2(one, 2), 3, 4, 5);
    m /= 2;
    CHECK(holds(m, {0.5, 1, 1.5, 2, 2.5}) && holds(m >= 2 || m < 1, {1, 0, 0, 1, 1}));
    CHECK(holds(!mbool2(one, false), {0, 1}));
    v += {one, 2, 3, 4};
    CHECK(holds(v - v.swizzle<0>(), {0, 9, 18, 27}));
    struct colour : int4 {
      using int4::int4;
    } derived(one, 2, 3, 4);
    derived *= derived;
    CHECK(holds(-derived + derived * 2, {1, 4, 9, 16}));
    CHECK(holds(std::cref(v) - int4(1), {16, 25, 34, 43}));
    const vec<std::byte, 1> byte = std::byte(6 * one);
    CHECK(static_cast<int>(~byte ^ std::byte{0xf0}) == 9 && byte.convert<float>() == 6);
    return 0;
  });
}

TEST_P(vectors, read_and_write_through_swizzles) {
  expect_on_host_and_device([](int one) {
    float4 v(one, 2, 3, 4);
    CHECK(holds(v.wzyx().lo() * v.even() + 1, {5, 10}) && holds(float3(v.bg(), v.a()), {3, 2, 4}));
    v.xy() = v.yx();
    v.hi() += v.swizzle<elem::x, elem::x>();
    CHECK(holds(v, {2, 1, 5, 6}));
    v.odd() = 0;
    v.zx().y() = v.swizzle<2>();
    v = v.wzyx();
    CHECK(holds(v, {0, 5, 0, 5}) && holds(sqrt(v.yw() + 4), {3, 3}));
    float3 three(one, 2, 3);
    three.hi() = float2(7, 8);
    CHECK(holds(three, {1, 2, 7}));
    three.zyx().odd() = float2(5, 6);
    three.zyx().hi() = float2(4, 6);
    CHECK(holds(three, {4, 5, 7}) && holds(three.yx()++, {5, 4}) && holds(three, {5, 6, 7}));
    const int16 wide(int8(one), int4(2), 3, 4, 5, 6);
    CHECK(wide.sF() == 6 && holds(wide.hi().odd(), {2, 2, 4, 6}));
    return 0;
  });
}

TEST_P(vectors, convert_with_each_rounding_and_reinterpret) {
  expect_on_host_and_device([](int one) {
    using enum rounding_mode;
    const float4 v = float4(1.5F, 2.5F, -1.5F, -0.25F) * one;
    CHECK(holds(v.convert<int, rtz>(), {1, 2, -1, 0}) && holds(v.convert<int>(), {2, 2, -2, 0}));
    CHECK(holds(v.convert<long, rtp>(), {2, 3, -1, 0}) &&
          holds(v.convert<short, rtn>(), {1, 2, -2, -1}));
    const long2 large = long2(INT64_MAX, -(1 << 24) - 1) * one;
    CHECK(holds(large.convert<float, rtz>(), {0x1p63 - 0x1p39, -0x1p24}));
    CHECK(holds(large.convert<float, rtn>(), {0x1p63 - 0x1p39, -0x1p24 - 2}));
    CHECK(holds(float2(one, -2).as<uint2>(), {0x3f800000, 0xc0000000}));

    int memory[9] = {0, 1, 2, 3, 4, 5};
    int3 loaded;
    loaded.load(one, private_ptr<const int>(memory));
    loaded.zyx().store(2, memory);
    CHECK(memory[6] == 5 && memory[8] == 3);
    const auto ends = loaded.zx();
    ends.load(one, memory);
    CHECK(holds(loaded, {3, 4, 2}));
    return 0;
  });
}

TEST_P(vectors, of_halves_round_once) {
  require(aspect::fp16);
  expect_on_host_and_device([](int one) {
    using enum rounding_mode;
    CHECK(holds(double2(1e9 * one, 1e-30).convert<half, rtz>(), {65504, 0}));
    CHECK(holds(double2(-1e9 * one, 1e-30).convert<half, rtp>(), {-65504, 0x1p-24}));
    half h = 2048 * one;
    CHECK(h + 1 == 2048 && h + 3 == 2052 && h + 1.0F == 2049);
    h /= 3;
    --h;
    CHECK(h == 681.5F);
    CHECK(half(one + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10 && half(one + 0x1p-11) == 1);
    CHECK(sycl::isinf(half(1e300 * one)) && half(-1e-300 * one) == 0 &&
          !sycl::isnormal(half(1e-5F * one)));
    CHECK(holds(fabs(half2(-one, 0.5F)) * 3, {3, 1.5}));
    CHECK(static_cast<int>(vec<half, 1>(one)) == 1);
    // The product is a tie between two halves, and the sum is too close to it for a float.
    CHECK(sycl::fma(half(683 * one), half(3), half(0x1p-24F)) == 2050);
    return 0;
  });
}

TEST_P(vectors, go_through_common_geometric_and_relational_functions) {
  expect_on_host_and_device([](int one) {
    const float3 v = float3(3, -4, 12) * one;
    const auto near = [](float x, float y) { return sycl::fabs(x - y) <= 1e-6F * sycl::fabs(y); };
    CHECK(holds(clamp(v, -1, 5), {3, -1, 5}) && holds(max(v, 0), {3, 0, 12}) &&
          holds(sign(v), {1, -1, 1}));
    CHECK(holds(mix(v, float3(0), 0.75F), {0.75, -1, 3}) && holds(step(3, v), {1, 0, 1}));
    CHECK(holds(smoothstep(2, 4, v), {0.5, 0, 1}) && holds(ldexp(v, int3(1, 0, -2)), {6, -4, 3}));
    CHECK(holds(abs(mchar2(-one, 5)), {1, 5}) && mad24(one, -3, 10) == 7);
    CHECK(holds(upsample(short2(-one, 1), ushort2(2)), {-65534, 65538}));

    CHECK(dot(v, v) == 169 && length(v) == 13 && distance(v.xy(), float2(0)) == 5 &&
          fast_length(v) == 13);
    CHECK(holds(cross(v, float3(0, 0, 1)), {-4, -3, 0}) && holds(normalize(v * 0), {0, 0, 0}));
    CHECK(near(length(v * 1e30F), 13e30F) && near(length(v * 1e-30F), 13e-30F));
    CHECK(near(normalize(v * 1e30F).z(), 12.0F / 13) && near(fast_normalize(v).x(), 3.0F / 13));

    const float3 endless = normalize(float3(-INFINITY * one, 5, 0));
    CHECK(near(endless.x(), -1) && endless.y() == 0);
    using std::max;
    CHECK(holds(max(v, float3(0)), {3, 0, 12}));

    int3 exponents;
    CHECK(holds(frexp(v, &exponents), {0.75, -0.5, 0.75}) && holds(exponents, {2, 3, 4}));
    CHECK(holds(isgreater(v, float3(0)), {-1, 0, -1}) && holds(isnan(nan(muint2(one))), {1, 1}));
    CHECK(any(v < 0) == 1 && all(v < 0) == 0 && all(mbool2(true)));
    CHECK(holds(select(v, float3(0), int3(-1, 1, 0)), {0, -4, 12}) && select(1, 2, one == 1) == 2);
    CHECK(bitselect(0x1234 * one, 0xabcd, 0xff00) == 0xab34 &&
          bitselect(2.0F, -1.0F * one, -0.0F) == -2);
    return 0;
  });
}

TEST_P(vectors, move_through_memory_whole) {
  constexpr int count = 37;
  float4* points = shared<float4>(count);
  uchar3* colours = shared<uchar3>(count);
  for (int i = 0; i < count; ++i) points[i] = float4(i, 2 * i, 3 * i, 1);
  const float4 shift(1, 2, 3, 4);
  queue
      .parallel_for(count,
                    [=](int i) {
                      if (i % 3 != 0) points[i] += shift;
                      colours[i] = points[i].zyx().convert<uchar>();
                    })
      .wait();
  for (int i = 0; i < count; ++i) {
    const double n = i + (i % 3 != 0);
    ASSERT_TRUE(holds(points[i], {n, 2 * n, 3 * n, i % 3 != 0 ? 5.0 : 1.0})) << i;
    ASSERT_TRUE(holds(colours[i], {3 * n, 2 * n, n})) << i;
  }
}

TEST_P(vectors, integer_functions_match_wider_arithmetic) {
  expect_integer_functions<std::int8_t>();
  expect_integer_functions<std::uint16_t>();
  expect_integer_functions<std::int32_t>();
  expect_integer_functions<std::int64_t>();
  expect_integer_functions<std::uint64_t>();
}

SPOKE_TEST_ON_EVERY_DEVICE(vectors);

}  // namespace
