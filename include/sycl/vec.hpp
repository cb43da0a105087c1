// The elements are a plain array and not a compiler's vector type: the CPU device vectorises across
// work-items, and a GPU has scalar registers.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/vec_members.hpp>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <typename DataT, int NumElements>
class vec : public detail::vec_members<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert((NumElements >= 1 && NumElements <= 4) || NumElements == 8 || NumElements == 16,
                "a vec has 1, 2, 3, 4, 8 or 16 elements; an marray may have any number");
  using members = detail::vec_members<vec, DataT, NumElements>;
  friend members;

 public:
  vec() = default;

  template <int N = NumElements, detail::only_if<(N > 1)> = 0>
  explicit constexpr vec(const DataT& value) : elements_{} {
    *this = value;
  }

  template <typename First, typename... Rest, detail::if_fills<vec, First, Rest...> = 0>
  constexpr vec(const First& first, const Rest&... rest) : elements_{} {
    [[maybe_unused]] DataT* next = detail::append_elements(elements_, first);
    ((next = detail::append_elements(next, rest)), ...);
  }

  template <typename T, detail::only_if<std::is_convertible_v<const T&, DataT>> = 0>
  constexpr vec& operator=(const T& value) {
    const auto converted = static_cast<DataT>(value);
    for (int i = 0; i < NumElements; ++i) elements_[i] = converted;
    return *this;
  }

  constexpr DataT& operator[](int index) { return elements_[index]; }
  constexpr const DataT& operator[](int index) const { return elements_[index]; }

 private:
  template <int... Indices, typename Self>
  static constexpr detail::swizzled_vec<Self, Indices...> view(Self& vector) {
    return detail::swizzled_vec<Self, Indices...>(vector);
  }

  static constexpr std::size_t bytes = sizeof(DataT) * members::stored_size;
  alignas(bytes < 64 ? bytes : 64) DataT elements_[members::stored_size];
};

template <typename T, typename... Rest,
          detail::only_if<!detail::is_array<T> && (std::is_same_v<T, Rest> && ...)> = 0>
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;
template <typename Vec, int... Indices>
vec(detail::swizzled_vec<Vec, Indices...>) -> vec<typename Vec::element_type, sizeof...(Indices)>;

namespace detail {

// Refers to some elements of a `Vec`, which may be const.
template <typename Vec, int... Indices>
class swizzled_vec : public vec_members<swizzled_vec<Vec, Indices...>, typename Vec::element_type,
                                        sizeof...(Indices)> {
  static constexpr int count = sizeof...(Indices);
  using value = vec<typename Vec::element_type, count>;
  friend vec_members<swizzled_vec, typename Vec::element_type, count>;

 public:
  constexpr explicit swizzled_vec(Vec& vector) : vector_(vector) {}
  swizzled_vec(const swizzled_vec&) = default;

  constexpr auto& operator[](int index) const { return vector_[source_of(index)]; }

  constexpr const swizzled_vec& operator=(const swizzled_vec& other) const { return assign(other); }
  constexpr const swizzled_vec& operator=(const value& other) const { return assign(other); }
  template <typename T, only_if<goes_with<T, value>()> = 0>
  constexpr const swizzled_vec& operator=(const T& other) const {
    return assign(value(other));
  }

 private:
  static constexpr int source_of(int index) {
    constexpr int sources[] = {Indices...};
    return sources[index < count ? index : count - 1];  // three elements have no fourth
  }

  template <int... Picked>
  static constexpr auto view(const swizzled_vec& self) {
    return swizzled_vec<Vec, source_of(Picked)...>(self.vector_);
  }

  // Takes a copy, as the two sides may overlap.
  constexpr const swizzled_vec& assign(value source) const {
    int i = 0;
    ((vector_[Indices] = source[i++]), ...);
    return *this;
  }

  Vec& vector_;
};

}  // namespace detail
}  // namespace sycl
