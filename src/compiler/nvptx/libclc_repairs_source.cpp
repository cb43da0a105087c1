// Stands in for the functions of libclc that miss SYCL's precision: it flushes subnormal floats,
// loses the sign of zero, and takes the gamma function from its logarithm. Doubles are slow on most
// GPUs, so the common float functions use them only where a subnormal may have been lost.
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <numbers>

// With C++ linkage and these types, the names are libclc's.
// clang-format off
double asin(double), atan(double), erf(double), erfc(double), exp(double), exp2(double),
    expm1(double), fmod(double, double), ldexp(double, int), lgamma(double), log(double),
    pow(double, double), remainder(double, double), remquo(double, double, int*), sin(double),
    sincos(double, double*), sinpi(double), tan(double);
float erfc(float), exp(float), exp2(float), fmod(float, float), remainder(float, float);
int ilogb(double), ilogb(float);
// clang-format on

namespace {

template <typename T>
T size_of(T x) {
  return __builtin_elementwise_abs(x);
}

template <typename T>
T clamped(T x, T limit) {
  return x > limit ? limit : x < -limit ? -limit : x;
}

// For a function whose true result is 0 once |x| reaches `vanishes_at`.
template <float (*Narrow)(float), double (*Wide)(double)>
float unflushed(float x, float vanishes_at) {
  const float result = Narrow(x);
  return result == 0 && size_of(x) < vanishes_at ? static_cast<float>(Wide(double{x})) : result;
}

// A remainder of numbers this large is either 0 or normal.
template <float (*Narrow)(float, float), double (*Wide)(double, double)>
float exact_remainder(float x, float y) {
  constexpr float safe = 0x1p-100F;
  return size_of(x) > safe && size_of(y) > safe ? Narrow(x, y)
                                                : static_cast<float>(Wide(double{x}, double{y}));
}

// In two factors, because the product may overflow where its reciprocal is still of use.
struct factors {
  double first, second;
};

constexpr double stirling_start = 12;

factors stirling(double x) {
  double series = 0;
  for (const double term :
       {1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12})
    series = series / (x * x) + term;
  constexpr double root_of_two_pi = 2.5066282746310005;
  const double root = pow(x, x / 2 - 0.25);
  return {root, root * exp(-x) * (root_of_two_pi * exp(series / x))};
}

// gamma(x) = gamma(x + n) / (x (x + 1) ... (x + n - 1)), with what each rounding loses put back.
factors gamma_of_positive(double x) {
  if (x >= stirling_start) return stirling(x);
  double product = 1, product_loss = 0, shifted = x, shift_loss = 0;
  for (int n = 1; shifted < stirling_start; ++n) {
    const double next = product * shifted;
    product_loss =
        product_loss * shifted + product * shift_loss + __builtin_fma(product, shifted, -next);
    product = next;
    shifted = x + n;
    shift_loss = x - (shifted - n);
  }
  const factors gamma = stirling(shifted);
  const double correction = shift_loss * (log(shifted) - 0.5 / shifted) - product_loss / product;
  return {gamma.first / product, __builtin_fma(gamma.second, correction, gamma.second)};
}

double gamma_of(double x) {
  if (size_of(x) < 0x1p-54) return 1 / x;
  if (x < 0 && x == __builtin_floor(x)) return std::numeric_limits<double>::quiet_NaN();
  const factors gamma = gamma_of_positive(size_of(clamped(x, 200.0)));
  if (x > 0) return gamma.first * gamma.second;
  return -std::numbers::pi / (x * sinpi(x)) / gamma.second / gamma.first;
}

}  // namespace

// Each is named after the C function that it serves.
extern "C" {

double __spoke_libclc_asin(double x) { return x == 0 ? x : asin(x); }
double __spoke_libclc_atan(double x) { return x == 0 ? x : atan(x); }
double __spoke_libclc_erf(double x) { return x == 0 ? x : erf(x); }
double __spoke_libclc_expm1(double x) { return x == 0 ? x : expm1(x); }
double __spoke_libclc_sin(double x) { return x == 0 ? x : sin(x); }
double __spoke_libclc_tan(double x) { return x == 0 ? x : tan(x); }
void __spoke_libclc_sincos(double x, double* sine, double* cosine) {
  const double result = sincos(x, cosine);
  *sine = x == 0 ? x : result;
}

// Any larger exponent gives the same power, but overflows inside libclc.
double __spoke_libclc_pow(double x, double y) { return pow(x, clamped(y, 0x1p64)); }

double __spoke_libclc_ldexp(double x, int n) { return x != x ? x : ldexp(x, n); }
float __spoke_libclc_ldexpf(float x, int n) {
  const auto exponent = static_cast<std::uint64_t>(clamped<std::int64_t>(n, 300) + 1023);
  return static_cast<float>(x * std::bit_cast<double>(exponent << 52U));
}
double __spoke_libclc_scalbn(double x, int n) { return __spoke_libclc_ldexp(x, n); }
float __spoke_libclc_scalbnf(float x, int n) { return __spoke_libclc_ldexpf(x, n); }

// For a NaN, host code expects what the C library gives.
int __spoke_libclc_ilogb(double x) { return x != x ? std::numeric_limits<int>::min() : ilogb(x); }
int __spoke_libclc_ilogbf(float x) { return x != x ? std::numeric_limits<int>::min() : ilogb(x); }

float __spoke_libclc_erfcf(float x) { return unflushed<erfc, erfc>(x, 11); }
float __spoke_libclc_expf(float x) { return unflushed<exp, exp>(x, 104); }
float __spoke_libclc_exp2f(float x) { return unflushed<exp2, exp2>(x, 151); }
float __spoke_libclc_fmodf(float x, float y) { return exact_remainder<fmod, fmod>(x, y); }
float __spoke_libclc_remainderf(float x, float y) {
  return exact_remainder<remainder, remainder>(x, y);
}
float __spoke_libclc_remquof(float x, float y, int* quotient) {
  return static_cast<float>(remquo(double{x}, double{y}, quotient));
}

float __spoke_libclc_lgammaf(float x) { return static_cast<float>(lgamma(double{x})); }
double __spoke_libclc_tgamma(double x) { return gamma_of(x); }
float __spoke_libclc_tgammaf(float x) { return static_cast<float>(gamma_of(x)); }
}
