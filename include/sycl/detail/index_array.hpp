// The storage and the operators that `range` and `id` share.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/traits.hpp>

namespace sycl::detail {

template <typename T>
using if_index =
    only_if<std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, std::size_t>)>;

template <int Dimensions>
using number_if_1d = scalar_if<Dimensions == 1, std::size_t>;

template <typename Derived, int Dimensions>
class index_array {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an index space has 1, 2 or 3 dimensions");

 public:
  static constexpr int dimensions = Dimensions;

  constexpr std::size_t get(int dimension) const noexcept { return values_[dimension]; }
  constexpr std::size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return values_[dimension]; }

  friend constexpr bool operator==(const Derived& left, const Derived& right) noexcept {
    for (int i = 0; i < Dimensions; ++i)
      if (left[i] != right[i]) return false;
    return true;
  }
  friend constexpr bool operator!=(const Derived& left, const Derived& right) noexcept {
    return !(left == right);
  }

#define SPOKE_INDEX_EQUALITY(op)                                                    \
  template <typename T, if_index<T> = 0, int D = Dimensions, only_if<D == 1> = 0>   \
  friend constexpr bool operator op(const Derived& left, const T& right) noexcept { \
    return left[0] op static_cast<std::size_t>(right);                              \
  }                                                                                 \
  template <typename T, if_index<T> = 0, int D = Dimensions, only_if<D == 1> = 0>   \
  friend constexpr bool operator op(const T& left, const Derived& right) noexcept { \
    return static_cast<std::size_t>(left) op right[0];                              \
  }
  SPOKE_INDEX_EQUALITY(==)
  SPOKE_INDEX_EQUALITY(!=)
#undef SPOKE_INDEX_EQUALITY

#define SPOKE_INDEX_BINARY(op)                                                         \
  friend constexpr Derived operator op(Derived left, const Derived& right) noexcept {  \
    for (int i = 0; i < Dimensions; ++i) left[i] = left[i] op right[i];                \
    return left;                                                                       \
  }                                                                                    \
  template <typename T, if_index<T> = 0>                                               \
  friend constexpr Derived operator op(const Derived& left, const T& right) noexcept { \
    return left op filled(static_cast<std::size_t>(right));                            \
  }                                                                                    \
  template <typename T, if_index<T> = 0>                                               \
  friend constexpr Derived operator op(const T& left, const Derived& right) noexcept { \
    return filled(static_cast<std::size_t>(left)) op right;                            \
  }
#define SPOKE_INDEX_ARITHMETIC(op)                                                            \
  SPOKE_INDEX_BINARY(op)                                                                      \
  friend constexpr Derived& operator op## = (Derived & left, const Derived& right) noexcept { \
    return left = left op right;                                                              \
  }                                                                                           \
  template <typename T, if_index<T> = 0>                                                      \
  friend constexpr Derived& operator op## = (Derived & left, const T& right) noexcept {       \
    return left = left op right;                                                              \
  }
  SPOKE_INDEX_ARITHMETIC(+)
  SPOKE_INDEX_ARITHMETIC(-)
  SPOKE_INDEX_ARITHMETIC(*)
  SPOKE_INDEX_ARITHMETIC(/)
  SPOKE_INDEX_ARITHMETIC(%)
  SPOKE_INDEX_ARITHMETIC(<<)
  SPOKE_INDEX_ARITHMETIC(>>)
  SPOKE_INDEX_ARITHMETIC(&)
  SPOKE_INDEX_ARITHMETIC(|)
  SPOKE_INDEX_ARITHMETIC(^)
  SPOKE_INDEX_BINARY(&&)
  SPOKE_INDEX_BINARY(||)
  SPOKE_INDEX_BINARY(<)
  SPOKE_INDEX_BINARY(>)
  SPOKE_INDEX_BINARY(<=)
  SPOKE_INDEX_BINARY(>=)
#undef SPOKE_INDEX_ARITHMETIC
#undef SPOKE_INDEX_BINARY

  friend constexpr Derived operator+(const Derived& value) noexcept { return value; }
  friend constexpr Derived operator-(const Derived& value) noexcept { return 0 - value; }
  friend constexpr Derived& operator++(Derived& value) noexcept { return value += 1; }
  friend constexpr Derived& operator--(Derived& value) noexcept { return value -= 1; }
  friend constexpr Derived operator++(Derived& value, int) noexcept { return ++value - 1; }
  friend constexpr Derived operator--(Derived& value, int) noexcept { return --value + 1; }

 protected:
  template <typename... Values>
  constexpr explicit index_array(Values... values) noexcept : values_{values...} {}

 private:
  static constexpr Derived filled(std::size_t value) noexcept {
    Derived result;
    for (int i = 0; i < Dimensions; ++i) result[i] = value;
    return result;
  }

  std::size_t values_[Dimensions];
};

}  // namespace sycl::detail
