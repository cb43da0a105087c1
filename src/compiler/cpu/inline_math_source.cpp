// The most used math functions, as straight-line code that widens like any other. Each reduces its
// argument and evaluates a Chebyshev fit, and hands rare arguments to the C library.
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

namespace {

template <typename T>
struct format;

template <>
struct format<float> {
  using bits = std::uint32_t;
  using signed_bits = std::int32_t;
  static constexpr std::array ln2 = {0x1.62e43p-1F, -0x1.05c61p-29F};
  static constexpr std::array pi = {0x1.921fb6p+1F, -0x1.777a5cp-24F, -0x1.ee59dap-49F};
  static constexpr float exp_underflow = -104, exp_overflow = 89, largest_angle = 0x1p16F;

  // (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2
  static constexpr std::array exp_fit = {0.5F, 0.166665763F, 0.0416665524F, 0.00836323295F,
                                         0.00139262504F};
  // (ln(1 + f) - f) / f^2, for sqrt(1/2) <= 1 + f <= sqrt(2)
  static constexpr std::array log_fit = {-0.49999997F, 0.333333313F,  -0.250007808F,
                                         0.200012341F, -0.166266456F, 0.142048553F,
                                         -0.13127555F, 0.127226725F,  -0.0767364129F};
  // (sin(r) - r) / r^3 in powers of r^2, for |r| <= pi / 2
  static constexpr std::array sin_fit = {-0.166666672F, 0.00833333284F, -0.000198410751F,
                                         2.75356274e-06F, -2.40610341e-08F};
};

template <>
struct format<double> {
  using bits = std::uint64_t;
  using signed_bits = std::int64_t;
  static constexpr std::array ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr std::array pi = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                                    -0x1.f1976b7ed8fbcp-109};
  static constexpr double exp_underflow = -746, exp_overflow = 710, largest_angle = 0x1p30;

  static constexpr std::array exp_fit = {0.5000000000000001,     0.16666666666666669,
                                         0.041666666666623824,   0.008333333333330039,
                                         0.0013888888917367081,  0.00019841269863171557,
                                         2.4801521057868204e-05, 2.7557268276905696e-06,
                                         2.7620201591031547e-07, 2.5100472505694996e-08};
  static constexpr std::array log_fit = {-0.5,
                                         0.3333333333333337,
                                         -0.24999999999999434,
                                         0.19999999999975535,
                                         -0.16666666666809152,
                                         0.14285714290226392,
                                         -0.12499999988229632,
                                         0.1111111072996344,
                                         -0.10000000293648051,
                                         0.09090926519529235,
                                         -0.08333341859605121,
                                         0.07691846251495121,
                                         -0.07142178144931366,
                                         0.06673746435165462,
                                         -0.06266871141028912,
                                         0.05825070238646302,
                                         -0.053492389973253424,
                                         0.054081381753003616,
                                         -0.06207496038793952,
                                         0.05647814073538777,
                                         -0.02432617491821441};
  static constexpr std::array sin_fit = {-0.16666666666666666,    0.008333333333333316,
                                         -0.00019841269841254955, 2.755731921915843e-06,
                                         -2.5052107616384595e-08, 1.6058977272815506e-10,
                                         -7.643969031052769e-13,  2.731428986122616e-15};
};

template <typename T>
struct math : format<T> {
  using base = format<T>;
  using typename base::bits;
  using typename base::signed_bits;
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int sign_bit = sizeof(T) * 8 - 1;

  // Adding this rounds a small number to an integer, and leaves that in the sum's low bits.
  static constexpr T rounder = T(1.5) * T(bits{1} << fraction_bits);

  static constexpr bits bits_of(T x) { return std::bit_cast<bits>(x); }
  static T from_bits(bits x) { return std::bit_cast<T>(x); }
  static T fma(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }

  template <std::size_t First, std::size_t Step, std::size_t Size>
  static T horner(const std::array<T, Size>& terms, T x) {
    if constexpr (First + Step >= Size)
      return terms[First];
    else
      return fma(horner<First + Step, Step>(terms, x), x, terms[First]);
  }

  // Long ones run as two chains, which halves the wait for the result.
  template <std::size_t Size>
  static T polynomial(const std::array<T, Size>& terms, T x) {
    if constexpr (Size <= 8)
      return horner<0, 1>(terms, x);
    else
      return fma(horner<1, 2>(terms, x * x), x, horner<0, 2>(terms, x * x));
  }

  static T power_of_two(bits exponent) {
    return from_bits((exponent << fraction_bits) + bits_of(1));
  }

  // e^r - 1
  static T growth(T r) { return fma(polynomial(base::exp_fit, r), r * r, r); }

  // x - n ln(2)
  static T rest_of(T x, T n) { return fma(n, -base::ln2[1], fma(n, -base::ln2[0], x)); }

  // 2^n e^r. 2^n comes in two factors, so that it may overflow or be subnormal.
  static T scale(T rounded_n, T r, bool is_zero) {
    const bits half = bits_of(rounded_n) >> 1U;
    const T rest = power_of_two(bits_of(rounded_n) - half);
    return (growth(r) + 1) * power_of_two(half) * (is_zero ? 0 : rest);
  }

  static T exp(T x) {
    const bool is_zero = x < base::exp_underflow;  // a product that underflows is slow
    x = is_zero ? 0 : x > base::exp_overflow ? base::exp_overflow : x;
    const T rounded = fma(x, 1 / base::ln2[0], rounder);
    return scale(rounded, rest_of(x, rounded - rounder), is_zero);
  }

  static T exp2(T x) {
    constexpr T overflow = base::exp_overflow / base::ln2[0];
    const bool is_zero = x < base::exp_underflow / base::ln2[0];
    x = is_zero ? 0 : x > overflow ? overflow : x;
    const T rounded = x + rounder;
    return scale(rounded, (x - (rounded - rounder)) * base::ln2[0], is_zero);
  }

  // g / (g + 2), where g = e^2|x| - 1
  static T tanh(T x) {
    constexpr T flat = 20;
    const T size = __builtin_elementwise_abs(x);
    const T twice = 2 * (size > flat ? flat : size);
    const T rounded = fma(twice, 1 / base::ln2[0], rounder);
    const T power = power_of_two(bits_of(rounded));
    const T g = fma(power, growth(rest_of(twice, rounded - rounder)), power - 1);
    return __builtin_elementwise_copysign(g / (g + 2), x);
  }

  static bool is_positive_normal(T x) {
    constexpr bits least = bits_of(std::numeric_limits<T>::min());
    return bits_of(x) - least < bits_of(std::numeric_limits<T>::infinity()) - least;
  }

  // x = 2^n (1 + f)
  struct parts {
    explicit parts(T x) {
      const bits exponent =
          static_cast<signed_bits>(bits_of(x) - bits_of(T(0.7071067811865476))) >> fraction_bits;
      f = from_bits(bits_of(x) - (exponent << fraction_bits)) - 1;
      n = from_bits(bits_of(rounder) + exponent) - rounder;
    }
    T n, f;
  };

  template <bool IsBinary, T (*Library)(T)>
  static T log(T x) {
    if (!is_positive_normal(x)) [[unlikely]]
      return Library(x);
    const auto [n, f] = parts(x);
    const T rest = fma(polynomial(base::log_fit, f), f * f, f);
    return IsBinary ? fma(rest, T(1.4426950408889634), n) : fma(n, base::ln2[0], rest);
  }

  // Exact, as the rounded quotient is at most one too large.
  template <T (*Library)(T, T)>
  static T fmod(T x, T y) {
    const T size = __builtin_elementwise_abs(x), unit = __builtin_elementwise_abs(y);
    const T quotient = __builtin_elementwise_trunc(size / unit);
    if (!((quotient < T(bits{1} << fraction_bits)) & is_positive_normal(unit))) [[unlikely]]
      return Library(x, y);
    const T rest = fma(-quotient, unit, size);
    return __builtin_elementwise_copysign(rest < 0 ? rest + unit : rest, x);
  }

  // |x| = n pi + r for the sine, and (n - 1/2) pi + r for the cosine.
  template <bool IsCosine, T (*Library)(T)>
  static T wave(T x) {
    const T size = __builtin_elementwise_abs(x);
    if (size > base::largest_angle) [[unlikely]]
      return Library(x);
    const T rounded = IsCosine ? fma(size, 1 / base::pi[0], T(0.5)) + rounder
                               : fma(size, 1 / base::pi[0], rounder);
    const T n = IsCosine ? rounded - rounder - T(0.5) : rounded - rounder;
    const T r = fma(n, -base::pi[2], fma(n, -base::pi[1], fma(n, -base::pi[0], size)));
    const T sine = fma(polynomial(base::sin_fit, r * r), r * r * r, r);
    const bits sign = IsCosine ? 0 : bits_of(x) & bits{1} << sign_bit;
    return from_bits(bits_of(sine) ^ sign ^ bits_of(rounded) << sign_bit);
  }
};

using floats = math<float>;
using doubles = math<double>;

// 2^(y log2|x|) in double, with eight bits to spare, so that exact powers come out exact.
template <float (*Library)(float, float)>
float power(float x, float y) {
  // log2(1 + f) / f, and (2^r - 1) / r for |r| <= 1/2
  static constexpr std::array log_fit = {
      1.4426950408708796,  -0.7213475209631607,  0.4808983601762427,  -0.36067365531521384,
      0.28853739437814874, -0.24045433699189458, 0.20617283230969025, -0.18027102535968775,
      0.1587835674861699,  -0.14349039599395874, 0.14495053570275723, -0.14144788013058812,
      0.0755378959410836};
  static constexpr std::array exp_fit = {
      0.6931471805599453,    0.2402265092228884,     0.05550410883909393,  0.009618056678510916,
      0.0013333502386352464, 0.00015461444703026406, 1.529732372374701e-05};
  constexpr float beyond_any = 0x1p127F;
  constexpr double beyond_floats = 200;
  const float size = __builtin_fabsf(x);
  const bool is_whole = __builtin_truncf(y) == y;
  const bool is_usual = (floats::is_positive_normal(size) | (x == 0)) & ((x >= 0) | is_whole) &
                        (__builtin_fabsf(y) < beyond_any);
  if (!is_usual) [[unlikely]]
    return Library(x, y);

  const auto [n, f] = floats::parts(size);
  const double logarithm = doubles::fma(doubles::polynomial(log_fit, f), f, n);
  double t = y * (x == 0 ? -0x1p500 : logarithm);
  t = t < -beyond_floats ? -beyond_floats : t;
  t = t > beyond_floats ? beyond_floats : t;
  const double rounded = t + doubles::rounder;
  const double r = t - (rounded - doubles::rounder);
  const auto result = static_cast<float>(doubles::fma(doubles::polynomial(exp_fit, r), r, 1) *
                                         doubles::power_of_two(doubles::bits_of(rounded)));
  const bool is_odd = is_whole & (__builtin_truncf(y * 0.5F) != y * 0.5F);
  return is_odd ? __builtin_copysignf(result, x) : result;
}

float error_function(float x) {
  // erf(x) / x in powers of x^2 up to 1, and ln(erfc(1 + u)) from there
  static constexpr std::array near_fit = {1.12837913F,    -0.376123438F,  0.112803167F,
                                          -0.0267150542F, 0.00492176203F, -0.000564805987F};
  static constexpr std::array far_fit = {-1.84960584F,   -2.63895347F,    -0.843204155F,
                                         -0.0413113347F, 0.00973253801F,  -0.00180944884F,
                                         0.00022403049F, -1.32723618e-05F};
  constexpr float flat = 4;
  const float size = __builtin_fabsf(x) > flat ? flat : __builtin_fabsf(x);
  const float exponent = floats::polynomial(far_fit, size - 1);
  const float rounded = floats::fma(exponent, 1 / floats::ln2[0], floats::rounder);
  const float rest = floats::rest_of(exponent, rounded - floats::rounder);
  const float far =
      floats::fma(floats::growth(rest) + 1, -floats::power_of_two(floats::bits_of(rounded)), 1);
  const float near = size * floats::polynomial(near_fit, size * size);
  return __builtin_copysignf(size >= 1 ? far : near, x);
}

}  // namespace

#define SPOKE_DEFINE_MATH(T, suffix)                                                               \
  [[gnu::const]] T log##suffix(T) noexcept;                                                        \
  [[gnu::const]] T log2##suffix(T) noexcept;                                                       \
  [[gnu::const]] T fmod##suffix(T, T) noexcept;                                                    \
  [[gnu::const]] T sin##suffix(T) noexcept;                                                        \
  [[gnu::const]] T cos##suffix(T) noexcept;                                                        \
  [[gnu::flatten]] T __spoke_math_exp##suffix(T x) { return math<T>::exp(x); }                     \
  [[gnu::flatten]] T __spoke_math_fmod##suffix(T x, T y) {                                         \
    return math<T>::fmod<fmod##suffix>(x, y);                                                      \
  }                                                                                                \
  [[gnu::flatten]] T __spoke_math_exp2##suffix(T x) { return math<T>::exp2(x); }                   \
  [[gnu::flatten]] T __spoke_math_tanh##suffix(T x) { return math<T>::tanh(x); }                   \
  [[gnu::flatten]] T __spoke_math_log##suffix(T x) { return math<T>::log<false, log##suffix>(x); } \
  [[gnu::flatten]] T __spoke_math_log2##suffix(T x) {                                              \
    return math<T>::log<true, log2##suffix>(x);                                                    \
  }                                                                                                \
  [[gnu::flatten]] T __spoke_math_sin##suffix(T x) {                                               \
    return math<T>::wave<false, sin##suffix>(x);                                                   \
  }                                                                                                \
  [[gnu::flatten]] T __spoke_math_cos##suffix(T x) { return math<T>::wave<true, cos##suffix>(x); }

extern "C" {
SPOKE_DEFINE_MATH(float, f)
SPOKE_DEFINE_MATH(double, )

[[gnu::const]] float powf(float, float) noexcept;
[[gnu::flatten]] float __spoke_math_powf(float x, float y) { return power<powf>(x, y); }
[[gnu::flatten]] float __spoke_math_erff(float x) { return error_function(x); }
}
