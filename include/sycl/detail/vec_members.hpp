// The members that a `vec` and its swizzles share. `Derived` has `operator[]`, and a `view` that
// makes a swizzle and may name the padding that follows three elements.
#pragma once

#include <cstddef>
#include <utility>

#include <sycl/detail/array_operators.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

template <typename Derived, typename T, int N>
class vec_members : public array_operators::enable<Derived> {
 public:
  using element_type = T;
  using value_type = T;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * stored_size; }
  static constexpr std::size_t get_count() noexcept { return size(); }
  static constexpr std::size_t get_size() noexcept { return byte_size(); }

  constexpr operator scalar_if<N == 1, T>() const { return scalar_if<N == 1, T>(self()[0]); }

  template <typename To, rounding_mode Mode = rounding_mode::automatic>
  vec<To, N> convert() const {
    return map_elements<vec<To, N>>([](T x) { return convert_rounding<To, Mode>(x); }, self());
  }

  template <typename As>
  As as() const {
    static_assert(sizeof(As) == byte_size(), "as<T>() needs a T of the same size");
    return sycl::bit_cast<As>(vec<T, N>(self()));
  }

  template <int... Indices>
  constexpr auto swizzle() {
    return checked_view<Indices...>(self());
  }
  template <int... Indices>
  constexpr auto swizzle() const {
    return checked_view<Indices...>(self());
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

#define SPOKE_VEC_ACCESS(name, ...)                       \
  constexpr decltype(auto) name() { return __VA_ARGS__; } \
  constexpr decltype(auto) name() const { return __VA_ARGS__; }
#define SPOKE_VEC_ELEMENT(name, index) SPOKE_VEC_ACCESS(name, element<index>(self()))
  // clang-format off
  SPOKE_VEC_ELEMENT(x, 0)   SPOKE_VEC_ELEMENT(y, 1)   SPOKE_VEC_ELEMENT(z, 2)   SPOKE_VEC_ELEMENT(w, 3)
  SPOKE_VEC_ELEMENT(r, 0)   SPOKE_VEC_ELEMENT(g, 1)   SPOKE_VEC_ELEMENT(b, 2)   SPOKE_VEC_ELEMENT(a, 3)
  SPOKE_VEC_ELEMENT(s0, 0)  SPOKE_VEC_ELEMENT(s1, 1)  SPOKE_VEC_ELEMENT(s2, 2)  SPOKE_VEC_ELEMENT(s3, 3)
  SPOKE_VEC_ELEMENT(s4, 4)  SPOKE_VEC_ELEMENT(s5, 5)  SPOKE_VEC_ELEMENT(s6, 6)  SPOKE_VEC_ELEMENT(s7, 7)
  SPOKE_VEC_ELEMENT(s8, 8)  SPOKE_VEC_ELEMENT(s9, 9)  SPOKE_VEC_ELEMENT(sA, 10) SPOKE_VEC_ELEMENT(sB, 11)
  SPOKE_VEC_ELEMENT(sC, 12) SPOKE_VEC_ELEMENT(sD, 13) SPOKE_VEC_ELEMENT(sE, 14) SPOKE_VEC_ELEMENT(sF, 15)
  SPOKE_VEC_ACCESS(lo, half_of<0, 1>(self(), half_indices()))
  SPOKE_VEC_ACCESS(hi, half_of<stored_size / 2, 1>(self(), half_indices()))
  SPOKE_VEC_ACCESS(even, half_of<0, 2>(self(), half_indices()))
  SPOKE_VEC_ACCESS(odd, half_of<1, 2>(self(), half_indices()))

#ifdef SYCL_SIMPLE_SWIZZLES
  // Each level adds one of the letters P, Q, R and S to a name, and its index to the list.
#define SPOKE_SWIZZLE(name, ...) SPOKE_VEC_ACCESS(name, checked_view<__VA_ARGS__>(self()))
#define SPOKE_SWIZZLE_4(P, Q, R, S, name, ...) SPOKE_SWIZZLE(name, __VA_ARGS__) \
  SPOKE_SWIZZLE(name##P, __VA_ARGS__, 0) SPOKE_SWIZZLE(name##Q, __VA_ARGS__, 1) \
  SPOKE_SWIZZLE(name##R, __VA_ARGS__, 2) SPOKE_SWIZZLE(name##S, __VA_ARGS__, 3)
#define SPOKE_SWIZZLE_3(P, Q, R, S, name, ...) SPOKE_SWIZZLE(name, __VA_ARGS__) \
  SPOKE_SWIZZLE_4(P, Q, R, S, name##P, __VA_ARGS__, 0) SPOKE_SWIZZLE_4(P, Q, R, S, name##Q, __VA_ARGS__, 1) \
  SPOKE_SWIZZLE_4(P, Q, R, S, name##R, __VA_ARGS__, 2) SPOKE_SWIZZLE_4(P, Q, R, S, name##S, __VA_ARGS__, 3)
#define SPOKE_SWIZZLE_2(P, Q, R, S, name, index) \
  SPOKE_SWIZZLE_3(P, Q, R, S, name##P, index, 0) SPOKE_SWIZZLE_3(P, Q, R, S, name##Q, index, 1) \
  SPOKE_SWIZZLE_3(P, Q, R, S, name##R, index, 2) SPOKE_SWIZZLE_3(P, Q, R, S, name##S, index, 3)
#define SPOKE_SWIZZLES(P, Q, R, S) \
  SPOKE_SWIZZLE_2(P, Q, R, S, P, 0) SPOKE_SWIZZLE_2(P, Q, R, S, Q, 1) \
  SPOKE_SWIZZLE_2(P, Q, R, S, R, 2) SPOKE_SWIZZLE_2(P, Q, R, S, S, 3)
  SPOKE_SWIZZLES(x, y, z, w)
  SPOKE_SWIZZLES(r, g, b, a)
#undef SPOKE_SWIZZLES
#undef SPOKE_SWIZZLE_2
#undef SPOKE_SWIZZLE_3
#undef SPOKE_SWIZZLE_4
#undef SPOKE_SWIZZLE
#endif
#undef SPOKE_VEC_ELEMENT
#undef SPOKE_VEC_ACCESS

 protected:
  static constexpr int stored_size = N == 3 ? 4 : N;
  // clang-format on

 private:
  using half_indices = std::make_integer_sequence<int, stored_size / 2>;

  constexpr Derived& self() { return static_cast<Derived&>(*this); }
  constexpr const Derived& self() const { return static_cast<const Derived&>(*this); }

  template <int Index, typename Self>
  static constexpr auto& element(Self& vector) {
    static_assert(Index < N, "the vec has no such element");
    return vector[Index];
  }

  template <int... Indices, typename Self>
  static constexpr auto checked_view(Self& vector) {
    static_assert(((Indices >= 0 && Indices < N) && ...), "the vec has no such element");
    return Derived::template view<Indices...>(vector);
  }

  template <int First, int Step, typename Self, int... I>
  static constexpr auto half_of(Self& vector, std::integer_sequence<int, I...>) {
    return Derived::template view<(First + I * Step)...>(vector);
  }
};

}  // namespace sycl::detail
