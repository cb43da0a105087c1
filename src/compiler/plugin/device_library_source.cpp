// What kernels get in place of the C library and the compiler's support library. This file is
// compiled to bitcode, and the pass clones the functions that a kernel reaches.
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace {

// Math that every target provides.
#define SPOKE_UNARY(name)                                       \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }
#define SPOKE_BINARY(name)                                                  \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  inline double name(double x, double y) { return __builtin_##name(x, y); }
SPOKE_UNARY(asinh)
SPOKE_UNARY(cos)
SPOKE_UNARY(cosh)
SPOKE_UNARY(exp)
SPOKE_UNARY(fabs)
SPOKE_UNARY(log)
SPOKE_UNARY(log1p)
SPOKE_UNARY(sin)
SPOKE_UNARY(sinh)
SPOKE_UNARY(sqrt)
SPOKE_UNARY(tan)
SPOKE_BINARY(atan2)
SPOKE_BINARY(copysign)
SPOKE_BINARY(fmax)
SPOKE_BINARY(hypot)

template <typename T>
struct complex {
  T re, im;
};

template <typename T>
constexpr T infinity = __builtin_inf();

template <typename T>
bool is_infinite(complex<T> z) {
  return __builtin_isinf(z.re) || __builtin_isinf(z.im);
}

template <typename T>
bool is_finite(complex<T> z) {
  return __builtin_isfinite(z.re) && __builtin_isfinite(z.im);
}

template <typename T>
bool is_all_nan(complex<T> z) {
  return __builtin_isnan(z.re) && __builtin_isnan(z.im);
}

// For an infinity, the finite number that points the same way. Otherwise `z` with NaNs as zeros.
template <typename T>
complex<T> direction(complex<T> z) {
  const auto part = [&](T x) {
    if (is_infinite(z)) return copysign(T(__builtin_isinf(x) ? 1 : 0), x);
    return __builtin_isnan(x) ? copysign(T(0), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <typename T>
complex<T> scaled(complex<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}

template <typename T>
complex<T> plain_product(complex<T> a, complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// As in annex G of the C standard, an infinite factor gives an infinite product and not NaN.
template <typename T>
complex<T> multiply(complex<T> a, complex<T> b) {
  const complex<T> product = plain_product(a, b);
  if (!is_all_nan(product) || !(is_infinite(a) || is_infinite(b))) return product;
  return scaled(plain_product(direction(a), direction(b)), infinity<T>);
}

// Works on the bits of `size`, which is not negative, because ilogb and ldexp are slow in vectors.
template <typename T>
T power_of_two_near_inverse(T size) {
  using bits = std::conditional_t<sizeof(T) == sizeof(float), std::uint32_t, std::uint64_t>;
  constexpr int shift = std::numeric_limits<T>::digits - 1;
  constexpr bits limit = 2 * std::numeric_limits<T>::max_exponent - 3;
  const bits exponent = __builtin_bit_cast(bits, size) >> shift;
  return __builtin_bit_cast(T, (exponent < limit ? limit - exponent : 1) << shift);
}

// Scaling the divisor by a power of two keeps its square in range, and is exact.
template <typename T>
complex<T> divide(complex<T> a, complex<T> b) {
  const T size = fmax(fabs(b.re), fabs(b.im));
  if (size == 0) return scaled(a, copysign(infinity<T>, b.re));
  if (is_infinite(a) && is_finite(b))
    return scaled(plain_product(direction(a), {b.re, -b.im}), infinity<T>);
  if (is_infinite(b) && is_finite(a))
    return scaled(plain_product(a, direction<T>({b.re, -b.im})), T(0));
  const T scale = power_of_two_near_inverse(size);
  const complex<T> conjugate = scaled<T>({b.re, -b.im}, scale);
  const T norm = conjugate.re * conjugate.re + conjugate.im * conjugate.im;
  const complex<T> product = plain_product(a, conjugate);
  return scaled<T>({product.re / norm, product.im / norm}, scale);
}

template <typename T>
complex<T> times_i(complex<T> z) {
  return {-z.im, z.re};
}

template <typename T>
complex<T> over_i(complex<T> z) {
  return {z.im, -z.re};
}

template <typename T>
complex<T> complex_exp(complex<T> z) {
  const T size = exp(z.re);
  return {size * cos(z.im), z.im == 0 ? z.im : size * sin(z.im)};
}

template <typename T>
complex<T> complex_log(complex<T> z) {
  const T size = hypot(z.re, z.im);
  const T large = fmax(fabs(z.re), fabs(z.im));
  const T small = large == fabs(z.re) ? z.im : z.re;
  // Near the unit circle, the rounding of `size` would be most of its logarithm.
  const bool is_near_one = size > T(0.7) && size < T(1.4);
  return {is_near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(size),
          atan2(z.im, z.re)};
}

template <typename T>
complex<T> complex_sqrt(complex<T> z) {
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  const T large = sqrt(fabs(z.re) / 2 + hypot(z.re / 2, z.im / 2));
  const T small = fabs(z.im) / (2 * large);
  if (z.re >= 0) return {large, copysign(small, z.im)};
  return {small, copysign(large, z.im)};
}

template <typename T>
complex<T> complex_pow(complex<T> base, complex<T> exponent) {
  if (base.re == 0 && base.im == 0 && exponent.re > 0) return {0, 0};
  return complex_exp(multiply(exponent, complex_log(base)));
}

template <typename T>
complex<T> complex_sinh(complex<T> z) {
  return {sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im)};
}

template <typename T>
complex<T> complex_cosh(complex<T> z) {
  return {cosh(z.re) * cos(z.im), z.im == 0 ? z.im * copysign(T(1), z.re) : sinh(z.re) * sin(z.im)};
}

// This and the inverse functions use the formulas of Kahan's "Branch Cuts for Complex Elementary
// Functions", which keep the sign of zero on each cut.
template <typename T>
complex<T> complex_tanh(complex<T> z) {
  if (fabs(z.re) > 20)
    return {copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re))};
  const T t = tan(z.im);
  const T beta = 1 + t * t;
  const T s = sinh(z.re);
  const T divisor = 1 + beta * s * s;
  return {beta * sqrt(1 + s * s) * s / divisor, t / divisor};
}

template <typename T>
complex<T> complex_asin(complex<T> z) {
  const complex<T> a = complex_sqrt<T>({1 - z.re, -z.im});
  const complex<T> b = complex_sqrt<T>({1 + z.re, z.im});
  return {atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re)};
}

template <typename T>
complex<T> complex_acos(complex<T> z) {
  const complex<T> a = complex_sqrt<T>({1 - z.re, -z.im});
  const complex<T> b = complex_sqrt<T>({1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re)};
}

template <typename T>
complex<T> complex_acosh(complex<T> z) {
  const complex<T> angle = complex_acos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <typename T>
complex<T> complex_atanh(complex<T> z) {
  const T x = fabs(z.re);
  return {copysign(log1p(4 * x / ((1 - x) * (1 - x) + z.im * z.im)) / 4, z.re),
          atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <typename T>
complex<T> complex_proj(complex<T> z) {
  return is_infinite(z) ? complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

int as_int_exponent(long exponent) {
  constexpr int limit = 100'000;  // already past the range of any double
  return exponent < -limit ? -limit : exponent > limit ? limit : static_cast<int>(exponent);
}

int compare_bytes(const void* left, const void* right, std::size_t count, bool stops_at_zero) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  for (std::size_t i = 0; i < count; ++i) {
    if (a[i] != b[i]) return a[i] - b[i];
    if (stops_at_zero && a[i] == 0) break;
  }
  return 0;
}

}  // namespace

// On x86-64 a struct of two numbers is passed and returned as _Complex is.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#define SPOKE_DEFINE_COMPLEX(T, f, letter)                                                 \
  complex<T> __mul##letter##c3(T a, T b, T c, T d) { return multiply<T>({a, b}, {c, d}); } \
  complex<T> __div##letter##c3(T a, T b, T c, T d) { return divide<T>({a, b}, {c, d}); }   \
  T cabs##f(complex<T> z) { return hypot(z.re, z.im); }                                    \
  T carg##f(complex<T> z) { return atan2(z.im, z.re); }                                    \
  complex<T> cproj##f(complex<T> z) { return complex_proj(z); }                            \
  complex<T> cexp##f(complex<T> z) { return complex_exp(z); }                              \
  complex<T> clog##f(complex<T> z) { return complex_log(z); }                              \
  complex<T> csqrt##f(complex<T> z) { return complex_sqrt(z); }                            \
  complex<T> cpow##f(complex<T> z, complex<T> w) { return complex_pow(z, w); }             \
  complex<T> csinh##f(complex<T> z) { return complex_sinh(z); }                            \
  complex<T> ccosh##f(complex<T> z) { return complex_cosh(z); }                            \
  complex<T> ctanh##f(complex<T> z) { return complex_tanh(z); }                            \
  complex<T> csin##f(complex<T> z) { return over_i(complex_sinh(times_i(z))); }            \
  complex<T> ccos##f(complex<T> z) { return complex_cosh(times_i(z)); }                    \
  complex<T> ctan##f(complex<T> z) { return over_i(complex_tanh(times_i(z))); }            \
  complex<T> casin##f(complex<T> z) { return complex_asin(z); }                            \
  complex<T> cacos##f(complex<T> z) { return complex_acos(z); }                            \
  complex<T> catan##f(complex<T> z) { return over_i(complex_atanh(times_i(z))); }          \
  complex<T> casinh##f(complex<T> z) { return over_i(complex_asin(times_i(z))); }          \
  complex<T> cacosh##f(complex<T> z) { return complex_acosh(z); }                          \
  complex<T> catanh##f(complex<T> z) { return complex_atanh(z); }

// The second of each pair is _FORTIFY_SOURCE's, which also takes the size of the destination.
#define SPOKE_DEFINE_MEMORY(name, Source)                                                \
  void* name(void* to, Source from, std::size_t count) {                                 \
    __builtin_##name(to, from, count);                                                   \
    return to;                                                                           \
  }                                                                                      \
  void* __##name##_chk(void* to, Source from, std::size_t count, std::size_t /*room*/) { \
    return name(to, from, count);                                                        \
  }

extern "C" {

SPOKE_DEFINE_COMPLEX(float, f, s)
SPOKE_DEFINE_COMPLEX(double, , d)

SPOKE_DEFINE_MEMORY(memcpy, const void*)
SPOKE_DEFINE_MEMORY(memmove, const void*)
SPOKE_DEFINE_MEMORY(memset, int)

int memcmp(const void* a, const void* b, std::size_t count) {
  return compare_bytes(a, b, count, false);
}
int strncmp(const char* a, const char* b, std::size_t count) {
  return compare_bytes(a, b, count, true);
}
int strcmp(const char* a, const char* b) { return strncmp(a, b, ~std::size_t{0}); }

const void* memchr(const void* bytes, int wanted, std::size_t count) {
  for (const auto* byte = static_cast<const unsigned char*>(bytes); count != 0; --count, ++byte)
    if (*byte == static_cast<unsigned char>(wanted)) return byte;
  return nullptr;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

std::size_t strnlen(const char* text, std::size_t limit) {
  std::size_t length = 0;
  while (length < limit && text[length] != 0) ++length;
  return length;
}

char* strcpy(char* to, const char* from) {
  for (std::size_t i = 0; (to[i] = from[i]) != 0;) ++i;
  return to;
}
char* strncpy(char* to, const char* from, std::size_t count) {
  const std::size_t length = strnlen(from, count);
  for (std::size_t i = 0; i < count; ++i) to[i] = i < length ? from[i] : '\0';
  return to;
}
char* strcat(char* to, const char* from) {
  strcpy(to + strlen(to), from);
  return to;
}

const char* strchr(const char* text, int wanted) {
  return static_cast<const char*>(memchr(text, wanted, strlen(text) + 1));
}
const char* strrchr(const char* text, int wanted) {
  for (std::size_t after = strlen(text) + 1; after != 0; --after)
    if (text[after - 1] == static_cast<char>(wanted)) return text + after - 1;
  return nullptr;
}
const char* strstr(const char* text, const char* wanted) {
  const std::size_t length = strlen(wanted);
  for (; strncmp(text, wanted, length) != 0; ++text)
    if (*text == 0) return nullptr;
  return text;
}

// As in the "C" locale.
int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isxdigit(int c) { return isdigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
int isprint(int c) { return c >= ' ' && c <= '~'; }
int isgraph(int c) { return c > ' ' && c <= '~'; }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int tolower(int c) { return isupper(c) ? c - 'A' + 'a' : c; }
int toupper(int c) { return islower(c) ? c - 'a' + 'A' : c; }

int printf(const char* format, ...);
int puts(const char* text) { return printf("%s\n", text); }
int putchar(int c) { return printf("%c", c) < 0 ? -1 : static_cast<unsigned char>(c); }

int abs(int x) { return __builtin_elementwise_abs(x); }
long labs(long x) { return __builtin_elementwise_abs(x); }
long long llabs(long long x) { return __builtin_elementwise_abs(x); }

struct int_quotient {
  int quot, rem;
};
struct long_quotient {
  long quot, rem;
};
int_quotient div(int a, int b) { return {a / b, a % b}; }
long_quotient ldiv(long a, long b) { return {a / b, a % b}; }
long_quotient lldiv(long a, long b) { return ldiv(a, b); }

float nanf(const char* /*payload*/) { return __builtin_nanf(""); }
double nan(const char* /*payload*/) { return __builtin_nan(""); }

float scalblnf(float x, long exponent) { return __builtin_ldexpf(x, as_int_exponent(exponent)); }
double scalbln(double x, long exponent) { return __builtin_ldexp(x, as_int_exponent(exponent)); }

}  // extern "C"
