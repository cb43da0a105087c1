#include "check.h"

TEST(math) {
  BEGIN;
  const float x = F(0.5f), y = F(3.0f);
  NEAR(acos(x), 1.04719755f);
  NEAR(acosh(y), 1.76274717f);
  NEAR(acospi(x), 1 / 3.0f);
  NEAR(asin(x), 0.52359878f);
  NEAR(asinh(x), 0.48121183f);
  NEAR(asinpi(x), 1 / 6.0f);
  NEAR(atan(x), 0.46364761f);
  NEAR(atan2(x, y), 0.16514868f);
  NEAR(atanh(x), 0.54930614f);
  NEAR(atanpi(x), 0.14758362f);
  NEAR(atan2pi(x, y), 0.05256846f);
  NEAR(cbrt(y), 1.44224957f);
  NEAR(cos(x), 0.87758256f);
  NEAR(cosh(x), 1.12762597f);
  NEAR(cospi(x / 2), 0.70710678f);
  NEAR(erf(x), 0.52049988f);
  NEAR(erfc(x), 0.47950012f);
  NEAR(exp(x), 1.64872127f);
  NEAR(exp2(x), 1.41421356f);
  NEAR(exp10(x), 3.16227766f);
  NEAR(expm1(x), 0.64872127f);
  NEAR(hypot(x, y), 3.04138127f);
  NEAR(lgamma(x), 0.57236494f);
  NEAR(log(y), 1.09861229f);
  NEAR(log2(y), 1.58496250f);
  NEAR(log10(y), 0.47712125f);
  NEAR(log1p(x), 0.40546511f);
  NEAR(pow(y, x), 1.73205081f);
  NEAR(pown(y, I(int, -2)), 1 / 9.0f);
  NEAR(powr(x, y), 0.125f);
  NEAR(rootn(-9 * y, I(int, 3)), -3.0f);
  NEAR(rsqrt(y), 0.57735027f);
  NEAR(sin(x), 0.47942554f);
  NEAR(sinh(x), 0.52109531f);
  NEAR(sinpi(x / 3), 0.5f);
  NEAR(sqrt(y), 1.73205081f);
  NEAR(tan(x), 0.54630249f);
  NEAR(tanh(x), 0.46211716f);
  NEAR(tanpi(x / 2), 1.0f);
  NEAR(tgamma(x), 1.77245385f);
  NEAR(degrees(x), 28.6478898f);
  NEAR(radians(y), 0.05235988f);
  ROUGHLY(native_sin(x) + half_cos(x) + native_tan(x), 1.90331059f);
  ROUGHLY(native_exp10(x) + half_log2(y) + native_powr(y, x), 6.47929097f);
  ROUGHLY(native_divide(x, y) + half_recip(y) + native_rsqrt(y), 1.07735027f);
  DONE;
}

TEST(exact_math) {
  BEGIN;
  const float x = F(-2.5f), y = F(2.0f);
  CHECK(ceil(x) == -2 && floor(x) == -3 && rint(x) == -2 && round(x) == -3 && trunc(x) == -2);
  CHECK(fabs(x) == 2.5f && copysign(y, x) == -2 && fdim(y, x) == 4.5f && sign(x) == -1);
  CHECK(fmax(x, F(NAN)) == x && fmin(x, y) == x && maxmag(x, y) == x && minmag(x, y) == y);
  CHECK(fmod(x, y) == -0.5f && remainder(F(7), y) == -1);
  CHECK(fma(x, y, y) == -3 && mad(x, y, x) == -7.5f && mix(x, y, 2.0f) == 6.5f);
  CHECK(ilogb(x) == 1 && logb(x) == 1 && ldexp(x, I(int, 3)) == -20);
  CHECK(nextafter(y, x) == 0x1.fffffep0f && isnan(nan(I(uint, 1))));
  CHECK(clamp(x, -1.0f, y) == -1 && max(x, y) == y && min(x, y) == x);
  CHECK(step(y, x) == 0 && step(x, y) == 1 && smoothstep(0.0f, 4.0f, y) == 0.5f);

  float whole;
  int count;
  CHECK(fract(x, &whole) == 0.5f && whole == -3);
  CHECK(modf(x, &whole) == -0.5f && whole == -2);
  CHECK(frexp(x, &count) == -0.625f && count == 2);
  CHECK(remquo(F(75), y, &count) == -1 && count == 38);
  ROUGHLY(lgamma_r(x, &count), -0.05624372f);
  CHECK(count == -1);
  NEAR(sincos(y, &whole), 0.90929743f);
  NEAR(whole, -0.41614684f);

  const float3 v = (float3)(x, y, 8);
  float3 wholes;
  int3 counts;
  SAME(fmax(v, 3.0f), (float3)(3, 3, 8));
  SAME(ldexp(v, I(int, 1)), 2 * v);
  SAME(step(y, v), (float3)(0, 1, 1));
  SAME(fract(v, &wholes) + 2 * wholes, (float3)(-5.5f, 4, 16));
  SAME(frexp(v, &counts), (float3)(-0.625f, 0.5f, 0.5f));
  SAME(counts, (int3)(2, 2, 4));
  DONE;
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
TEST(doubles) {
  BEGIN;
  const double2 v = (double2)(D(0.5), D(3));
  CHECK(all(fabs(exp(v) - (double2)(1.6487212707001282, 20.085536923187668)) < 1e-13));
  CHECK(fabs(sinpi(v.x / 3) - 0.5) < 1e-15 && fabs(length(v) - 3.0413812651491097) < 1e-14);
  SAME(isless(v, (double2)(1)), (long2)(-1, 0));
  CHECK(convert_float_rtp(D(1 + 0x1p-40)) == 0x1.000002p0f && convert_float(D(1 + 0x1p-40)) == 1);
  CHECK(convert_double_rtz(I(long, LONG_MAX)) == 0x1.fffffffffffffp62);
  CHECK(convert_ulong_sat(D(1e30)) == ULONG_MAX && convert_int_sat_rtn(D(-2147483648.5)) == INT_MIN);
  DONE;
}

TEST(geometry) {
  BEGIN;
  const float3 p = (float3)(F(2), F(3), F(6)), q = (float3)(F(1), F(-1), F(-2));
  CHECK(dot(p, q) == -13 && dot(p.x, q.z) == -4);
  SAME(cross(p, q), (float3)(0, 10, -5));
  SAME(cross((float4)(p, 9), (float4)(q, 9)), (float4)(0, 10, -5, 0));
  NEAR(length(p), 7.0f);
  NEAR(length(q.z), 2.0f);
  NEAR(length(p * 1e30f), 7e30f);
  NEAR(distance(p, q), 9.0f);
  NEAR(normalize(p).y, 3 / 7.0f);
  NEAR(normalize((float2)(p.y, 4)).y, 0.8f);
  ROUGHLY(fast_length(p) + fast_distance(p, q) + fast_normalize(p).z, 16.857143f);
  DONE;
}

TEST(integers) {
  BEGIN;
  CHECK(abs(I(char, -128)) == 128 && abs(I(uint, UINT_MAX)) == UINT_MAX);
  CHECK(abs_diff(I(int, INT_MIN), I(int, INT_MAX)) == UINT_MAX);
  CHECK(add_sat(I(char, 100), I(char, 100)) == 127 && add_sat(I(uchar, 200), I(uchar, 40)) == 240);
  CHECK(sub_sat(I(ushort, 1), I(ushort, 2)) == 0 && sub_sat(I(long, LONG_MIN), 1L) == LONG_MIN);
  CHECK(hadd(I(uint, UINT_MAX), 2U) == 0x80000000U && rhadd(I(int, -4), 1) == -1);
  CHECK(clamp(I(int, -5), 0, 9) == 0 && clamp(I(uint, -5), 0U, 9U) == 9);
  CHECK(max(I(short, -1), (short)1) == 1 && max(I(ulong, -1), 1UL) == ULONG_MAX);
  CHECK(min(I(char, -1), (char)1) == -1 && min(I(uchar, 255), (uchar)1) == 1);
  CHECK(clz(I(ushort, 255)) == 8 && clz(I(long, 0)) == 64 && ctz(I(int, 48)) == 4);
  CHECK(popcount(I(char, -1)) == 8 && rotate(I(uchar, 0x81), (uchar)9) == 3);
  CHECK(mul_hi(I(int, -1), 5) == -1 && mul_hi(I(ulong, -1), 5UL) == 4);
  CHECK(mad_hi(I(uint, -1), 5U, 3U) == 7 && mad_sat(I(short, 300), (short)-300, (short)1) == -32768);
  CHECK(mul24(I(int, -3), 5) == -15 && mad24(I(uint, 3), 5U, 1U) == 16);
  CHECK(upsample(I(char, -1), I(uchar, 2)) == -254 && upsample(I(uint, 1), 2U) == 0x100000002);
  memory[get_global_id(0)] = get_global_id(0) / I(size_t, 0) + I(int, 7) % zero;  // no exception
  memory[get_global_id(0)] += I(int, INT_MIN) / I(int, -1) + I(long, LONG_MIN) % I(long, -1);
  CHECK(I(int, 7) / I(int, -1) == -7 && I(long, 7) % I(long, -1) == 0);
  SAME(max((uchar4)(1, 200, 3, 90) + I(uchar, 0), (uchar)50), (uchar4)(50, 200, 50, 90));
  SAME(abs((int3)(I(int, -1), 2, -3)), (uint3)(1, 2, 3));
  DONE;
}

TEST(relations) {
  BEGIN;
  const float4 v = (float4)(F(-1), F(NAN), F(INFINITY), F(0));
  CHECK(isnan(v.y) == 1 && isinf(v.y) == 0 && signbit(v.x) == 1 && isequal(v.x, -1.0f) == 1);
  SAME(isnan(v), (int4)(0, -1, 0, 0));
  SAME(isinf(v), (int4)(0, 0, -1, 0));
  SAME(isfinite(v), (int4)(-1, 0, 0, -1));
  SAME(isnormal(v), (int4)(-1, 0, 0, 0));
  SAME(isnotequal(v, v), (int4)(0, -1, 0, 0));
  SAME(isgreater(v, v.w), (int4)(0, 0, -1, 0));
  SAME(isgreaterequal(v, v.w), (int4)(0, 0, -1, -1));
  SAME(islessequal(v, v.w), (int4)(-1, 0, 0, -1));
  SAME(islessgreater(v, v.w), (int4)(-1, 0, -1, 0));
  SAME(isordered(v, v.w), ~isunordered(v.wwww, v));

  const int4 mask = (int4)(I(int, -1), 1, INT_MIN, 0);
  CHECK(any(mask) && !all(mask) && !any(mask.yw) && all(mask.xz));
  SAME(select((int4)(1), (int4)(2), mask), (int4)(2, 1, 2, 1));
  CHECK(select(1, 2, mask.y) == 2 && select(1.0f, 2.0f, mask.w) == 1);
  CHECK(bitselect(0x1234, 0xabcd, I(int, 0xff00)) == 0xab34 && bitselect(3.0f, v.x, -0.0f) == -3);

  const uint4 order = (uint4)(I(uint, 7), 0, 5, 2);
  SAME(shuffle((int4)(10, 11, 12, 13), order), (int4)(13, 10, 11, 12));
  SAME(shuffle2((float4)(0, 1, 2, 3), (float4)(4, 5, 6, 7), order.xyzw), (float4)(7, 0, 5, 2));
  DONE;
}

TEST(conversions) {
  BEGIN;
  const float4 v = (float4)(F(-2.5f), F(1.5f), F(300.7f), F(-0.2f));
  SAME(convert_int4(v), (int4)(-2, 1, 300, 0));
  SAME(convert_int4_rte(v), (int4)(-2, 2, 301, 0));
  SAME(convert_int4_rtp(v), (int4)(-2, 2, 301, 0));
  SAME(convert_short4_rtn(v), (short4)(-3, 1, 300, -1));
  SAME(convert_uchar4_sat_rte(v), (uchar4)(0, 2, 255, 0));
  SAME(convert_char4_sat(v), (char4)(-2, 1, 127, 0));
  CHECK(convert_int_sat(F(NAN)) == 0 && convert_int_sat(F(0x1p31f)) == INT_MAX);
  CHECK(convert_long_sat(F(-INFINITY)) == LONG_MIN && convert_uint_sat(F(0x1p31f)) == 0x80000000U);

  CHECK(convert_char(I(int, 300)) == 44 && convert_char_sat(I(int, -300)) == -128);
  CHECK(convert_uchar_sat(I(int, -1)) == 0 && convert_int_sat(I(uint, -1)) == INT_MAX);
  CHECK(convert_ulong_sat(I(char, -1)) == 0 && convert_short_sat(I(ulong, -1)) == SHRT_MAX);
  CHECK(convert_long(I(uchar, 255)) == 255 && convert_ulong(I(char, -1)) == ULONG_MAX);

  const int odd = I(int, (1 << 24) + 1);
  CHECK(convert_float(odd) == 0x1p24f && convert_float_rtp(odd) == 0x1.000002p24f);
  CHECK(convert_float_rtn(-odd) == -0x1.000002p24f && convert_float_rtz(-odd) == -0x1p24f);
  CHECK(convert_float_rtz(I(ulong, -1)) == 0x1.fffffep63f && convert_float(I(uint, -1)) == 0x1p32f);
  DONE;
}
