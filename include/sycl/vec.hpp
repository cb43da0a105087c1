// The elements are a plain array and not a compiler's vector type: the CPU device vectorises across
// work-items, and a GPU has scalar registers.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/swizzled_vec.hpp>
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
  static_assert(detail::is_vec_size(NumElements),
                "a vec has 1, 2, 3, 4, 8 or 16 elements; an marray may have any number");
  using members = detail::vec_members<vec, DataT, NumElements>;
  friend members;

 public:
  vec() = default;

  template <int N = NumElements, detail::only_if<(N > 1)> = 0>
  explicit constexpr vec(const DataT& value) : elements_{} {
    for (int i = 0; i < NumElements; ++i) elements_[i] = value;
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
  template <int Count, bool Distinct>
  constexpr detail::swizzle_of<DataT, Count, Distinct> view(detail::packed_indices indices) {
    return {elements_, indices};
  }
  template <int Count, bool Distinct>
  constexpr detail::swizzle_of<const DataT, Count, Distinct> view(
      detail::packed_indices indices) const {
    return {elements_, indices};
  }

  static constexpr std::size_t bytes = sizeof(DataT) * members::stored_size;
  alignas(bytes < 64 ? bytes : 64) DataT elements_[members::stored_size];
};

template <typename T, typename... Rest,
          detail::only_if<!detail::is_array<T> && (std::is_same_v<T, Rest> && ...)> = 0>
vec(T, Rest...) -> vec<T, sizeof...(Rest) + 1>;
template <typename Vec, bool Assignable>
vec(detail::swizzled_vec<Vec, Assignable>) -> vec<typename Vec::element_type, Vec::size()>;

}  // namespace sycl
