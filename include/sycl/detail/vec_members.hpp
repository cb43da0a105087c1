// The members that a `vec` and its swizzles share. `Derived` has `operator[]`, and a `view` that
// makes a swizzle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/detail/array_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/detail/simple_swizzles.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

constexpr bool is_vec_size(int count) {
  return (count >= 1 && count <= 4) || count == 8 || count == 16;
}

// Up to 16 indices of four bits each.
using packed_indices = std::uint64_t;
constexpr int index_at(packed_indices indices, int position) {
  return static_cast<int>(indices >> 4 * position & 15);
}
constexpr packed_indices with_index(packed_indices indices, int position, int index) {
  return indices | static_cast<packed_indices>(index) << 4 * position;
}

template <typename Element, int Count, bool Distinct, bool IsConst = std::is_const_v<Element>,
          typename Vec = vec<std::remove_const_t<Element>, Count>>
using swizzle_of = swizzled_vec<std::conditional_t<IsConst, const Vec, Vec>, Distinct && !IsConst>;

// The indices of a swizzle of `Size` elements.
template <int Size, int... Indices>
struct picked {
  static_assert(is_vec_size(sizeof...(Indices)), "a swizzle has 1, 2, 3, 4, 8 or 16 elements");
  static_assert(((Indices >= 0 && Indices < Size) && ...), "the vec has no such element");

  static constexpr bool distinct = ((1 << Indices) | ...) == ((1 << Indices) + ...);
  static constexpr packed_indices pack() {
    packed_indices all = 0;
    int position = 0;
    ((all = with_index(all, position++, Indices)), ...);
    return all;
  }
  static constexpr packed_indices packed = pack();
};

// Half of `size` elements, `step` apart. Three have no fourth, so `first` stands in for it.
constexpr packed_indices half_indices(int size, int first, int step) {
  packed_indices all = 0;
  for (int i = 0; i < (size + 1) / 2; ++i)
    all = with_index(all, i, first + i * step < size ? first + i * step : first);
  return all;
}

// A static_cast between these works, but not by way of a conversion to `From`.
template <typename From, typename To>
inline constexpr bool needs_own_cast =
    std::is_arithmetic_v<From> ? std::is_enum_v<To> : std::is_arithmetic_v<To>;

template <typename Derived, typename T, int N>
class vec_members : public array_operators::enable<Derived>,
                    public xyzw_swizzles<Derived, N <= 4>,
                    public rgba_swizzles<Derived, N == 3 || N == 4> {
 public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * stored_size; }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator scalar_if<N == 1, T>() const { return scalar_if<N == 1, T>(self()[0]); }
  template <typename To, only_if<N == 1 && needs_own_cast<T, To>> = 0>
  explicit constexpr operator To() const {
    return static_cast<To>(self()[0]);
  }

  template <typename To, rounding_mode Mode = rounding_mode::automatic>
  vec<To, N> convert() const {
    vec<To, N> result{};
    for (int i = 0; i < N; ++i) result[i] = convert_rounding<To, Mode>(self()[i]);
    return result;
  }

  template <typename As>
  As as() const {
    static_assert(sizeof(As) == byte_size(), "as<T>() needs a T of the same size");
    return sycl::bit_cast<As>(vec<T, N>(self()));
  }

  template <int... Indices>
  constexpr auto swizzle() {
    using chosen = picked<N, Indices...>;
    return self().template view<sizeof...(Indices), chosen::distinct>(chosen::packed);
  }
  template <int... Indices>
  constexpr auto swizzle() const {
    using chosen = picked<N, Indices...>;
    return self().template view<sizeof...(Indices), chosen::distinct>(chosen::packed);
  }

  // `offset` counts whole vectors.
  void load(std::size_t offset, const T* from) {
    for (int i = 0; i < N; ++i) self()[i] = from[offset * N + i];
  }
  void store(std::size_t offset, T* to) const {
    for (int i = 0; i < N; ++i) to[offset * N + i] = self()[i];
  }
  template <access::address_space Space, access::decorated Decoration = access::decorated::legacy,
            typename Element>
  void load(std::size_t offset, multi_ptr<Element, Space, Decoration> from) {
    load(offset, from.get());
  }
  template <access::address_space Space, access::decorated Decoration = access::decorated::legacy>
  void store(std::size_t offset, multi_ptr<T, Space, Decoration> to) const {
    store(offset, to.get());
  }

#define SPOKE_VEC_MEMBER(name, condition, message, ...) \
  constexpr decltype(auto) name() {                     \
    static_assert(condition, message);                  \
    return __VA_ARGS__;                                 \
  }                                                     \
  constexpr decltype(auto) name() const {               \
    static_assert(condition, message);                  \
    return __VA_ARGS__;                                 \
  }
#define SPOKE_VEC_ELEMENT(name, index) \
  SPOKE_VEC_MEMBER(name, (index) < N, "the vec has no such element", self()[index])
#define SPOKE_VEC_HALF(name, first, step)                             \
  SPOKE_VEC_MEMBER(name, N > 1, "a vec of one element has no halves", \
                   self().template view<stored_size / 2, true>(half_starting<first, step>))
  // clang-format off
  SPOKE_VEC_ELEMENT(x, 0)   SPOKE_VEC_ELEMENT(y, 1)   SPOKE_VEC_ELEMENT(z, 2)   SPOKE_VEC_ELEMENT(w, 3)
  SPOKE_VEC_ELEMENT(r, 0)   SPOKE_VEC_ELEMENT(g, 1)   SPOKE_VEC_ELEMENT(b, 2)   SPOKE_VEC_ELEMENT(a, 3)
  SPOKE_VEC_ELEMENT(s0, 0)  SPOKE_VEC_ELEMENT(s1, 1)  SPOKE_VEC_ELEMENT(s2, 2)  SPOKE_VEC_ELEMENT(s3, 3)
  SPOKE_VEC_ELEMENT(s4, 4)  SPOKE_VEC_ELEMENT(s5, 5)  SPOKE_VEC_ELEMENT(s6, 6)  SPOKE_VEC_ELEMENT(s7, 7)
  SPOKE_VEC_ELEMENT(s8, 8)  SPOKE_VEC_ELEMENT(s9, 9)  SPOKE_VEC_ELEMENT(sA, 10) SPOKE_VEC_ELEMENT(sB, 11)
  SPOKE_VEC_ELEMENT(sC, 12) SPOKE_VEC_ELEMENT(sD, 13) SPOKE_VEC_ELEMENT(sE, 14) SPOKE_VEC_ELEMENT(sF, 15)
  SPOKE_VEC_HALF(lo, 0, 1)   SPOKE_VEC_HALF(hi, stored_size / 2, 1)
  SPOKE_VEC_HALF(even, 0, 2) SPOKE_VEC_HALF(odd, 1, 2)
#undef SPOKE_VEC_HALF
#undef SPOKE_VEC_ELEMENT
#undef SPOKE_VEC_MEMBER

 protected:
  static constexpr int stored_size = N == 3 ? 4 : N;
  // clang-format on

 private:
  template <int First, int Step>
  static constexpr packed_indices half_starting = half_indices(N, First, Step);

  constexpr Derived& self() { return static_cast<Derived&>(*this); }
  constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }
};

}  // namespace sycl::detail
