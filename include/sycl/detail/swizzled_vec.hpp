// A swizzle's indices are data, which the optimiser folds away, and not template arguments. So a
// program makes at most three classes for each type of vec, however many swizzles it uses.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/vec_members.hpp>

namespace sycl::detail {

// Refers to as many elements of some vec as a `Vec` holds. A const `Vec` only reads them. It is
// `Assignable` unless it is const or repeats an element.
template <typename Vec, bool Assignable>
class swizzled_vec
    : public vec_members<swizzled_vec<Vec, Assignable>, typename Vec::element_type, Vec::size()> {
  using value = std::remove_const_t<Vec>;
  using element = std::conditional_t<std::is_const_v<Vec>, const typename Vec::element_type,
                                     typename Vec::element_type>;
  struct nothing;
  using copied = std::conditional_t<Assignable, swizzled_vec, nothing>;
  static constexpr int count = Vec::size();
  friend vec_members<swizzled_vec, typename Vec::element_type, count>;

 public:
  constexpr swizzled_vec(element* elements, packed_indices indices)
      : elements_(elements), indices_(indices) {}
  swizzled_vec(const swizzled_vec&) = default;

  constexpr element& operator[](int index) const { return elements_[index_at(indices_, index)]; }

  // A swizzle that cannot be assigned has no copy assignment either, as its members are const.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `assign` takes a copy
  constexpr const swizzled_vec& operator=(const copied& other) const { return assign(other); }
  template <typename T = value, only_if<Assignable && goes_with<T, value>()> = 0>
  constexpr const swizzled_vec& operator=(const T& other) const {
    return assign(value(other));
  }

  // The address space and the decoration may be named, but follow from the pointer.
  template <auto..., typename Pointer, only_if<Assignable && sizeof(Pointer)> = 0>
  void load(std::size_t offset, Pointer from) const {
    value loaded{};
    loaded.load(offset, from);
    assign(loaded);
  }

 private:
  template <int Count, bool Distinct>
  constexpr auto view(packed_indices picked) const {
    packed_indices composed = 0;
    for (int i = 0; i < Count; ++i)
      composed = with_index(composed, i, index_at(indices_, index_at(picked, i)));
    return swizzle_of<element, Count, Distinct>(elements_, composed);
  }

  // Takes a copy, as the two sides may overlap. Goes backwards, because the upper and the odd half
  // of three elements name their only element twice.
  constexpr const swizzled_vec& assign(value source) const {
    for (int i = count - 1; i >= 0; --i) (*this)[i] = source[i];
    return *this;
  }

  element* const elements_;
  const packed_indices indices_;
};

}  // namespace sycl::detail
