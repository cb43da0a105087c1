// sycl_ext_oneapi_complex: a std::complex, which kernels can use already, under a type of its own.
#pragma once

#include <complex>
#include <type_traits>

#include <sycl/half_type.hpp>

#ifndef SYCL_EXT_ONEAPI_COMPLEX
#define SYCL_EXT_ONEAPI_COMPLEX 1
#endif

namespace sycl::ext::oneapi::experimental {

template <typename T>
class complex : public std::complex<T> {
  static_assert(sycl::detail::is_real<T>, "a complex number is made of half, float or double");

 public:
  using wide = std::complex<sycl::detail::computed_as<T>>;

  constexpr complex(T real = T(), T imaginary = T()) : std::complex<T>(real, imaginary) {}
  template <typename U>
  constexpr complex(const std::complex<U>& other) : complex(T(other.real()), T(other.imag())) {}

  constexpr wide widened() const { return {this->real(), this->imag()}; }

#define SPOKE_COMPLEX_OPERATOR(op)                                                   \
  friend complex operator op(const complex& left, const complex& right) {            \
    return left.widened() op right.widened();                                        \
  }                                                                                  \
  friend complex operator op(const complex& left, const T& right) {                  \
    return left.widened() op static_cast<typename wide::value_type>(right);          \
  }                                                                                  \
  friend complex operator op(const T& left, const complex& right) {                  \
    return static_cast<typename wide::value_type>(left) op right.widened();          \
  }                                                                                  \
  complex& operator op## = (const complex& right) { return *this = *this op right; } \
  complex& operator op## = (const T& right) { return *this = *this op right; }
  SPOKE_COMPLEX_OPERATOR(+)
  SPOKE_COMPLEX_OPERATOR(-)
  SPOKE_COMPLEX_OPERATOR(*)
  SPOKE_COMPLEX_OPERATOR(/)
#undef SPOKE_COMPLEX_OPERATOR

  friend complex operator+(const complex& z) { return z; }
  friend complex operator-(const complex& z) { return -z.widened(); }
};

#define SPOKE_COMPLEX_FUNCTION(Result, name) \
  template <typename T>                      \
  Result name(const complex<T>& z) {         \
    return std::name(z.widened());           \
  }
SPOKE_COMPLEX_FUNCTION(T, real)
SPOKE_COMPLEX_FUNCTION(T, imag)
SPOKE_COMPLEX_FUNCTION(T, abs)
SPOKE_COMPLEX_FUNCTION(T, arg)
SPOKE_COMPLEX_FUNCTION(T, norm)
SPOKE_COMPLEX_FUNCTION(complex<T>, conj)
SPOKE_COMPLEX_FUNCTION(complex<T>, proj)
SPOKE_COMPLEX_FUNCTION(complex<T>, exp)
SPOKE_COMPLEX_FUNCTION(complex<T>, log)
SPOKE_COMPLEX_FUNCTION(complex<T>, log10)
SPOKE_COMPLEX_FUNCTION(complex<T>, sqrt)
SPOKE_COMPLEX_FUNCTION(complex<T>, sin)
SPOKE_COMPLEX_FUNCTION(complex<T>, cos)
SPOKE_COMPLEX_FUNCTION(complex<T>, tan)
SPOKE_COMPLEX_FUNCTION(complex<T>, asin)
SPOKE_COMPLEX_FUNCTION(complex<T>, acos)
SPOKE_COMPLEX_FUNCTION(complex<T>, atan)
SPOKE_COMPLEX_FUNCTION(complex<T>, sinh)
SPOKE_COMPLEX_FUNCTION(complex<T>, cosh)
SPOKE_COMPLEX_FUNCTION(complex<T>, tanh)
SPOKE_COMPLEX_FUNCTION(complex<T>, asinh)
SPOKE_COMPLEX_FUNCTION(complex<T>, acosh)
SPOKE_COMPLEX_FUNCTION(complex<T>, atanh)
#undef SPOKE_COMPLEX_FUNCTION

template <typename T>
complex<T> polar(const T& size, const T& angle = T()) {
  return std::polar<sycl::detail::computed_as<T>>(size, angle);
}

template <typename T>
complex<T> pow(const complex<T>& base, const complex<T>& exponent) {
  return std::pow(base.widened(), exponent.widened());
}
template <typename T>
complex<T> pow(const complex<T>& base, const sycl::detail::not_deduced<T>& exponent) {
  return experimental::pow(base, complex<T>(exponent));
}
template <typename T>
complex<T> pow(const sycl::detail::not_deduced<T>& base, const complex<T>& exponent) {
  return experimental::pow(complex<T>(base), exponent);
}

}  // namespace sycl::ext::oneapi::experimental
