// The members that all accessors share, over a view of where the elements are.
//
// Programs use many kinds of accessor, so each member is in a class with as few template parameters
// as it needs. A view knows nothing of the element type, and has:
//
//   static constexpr bool contiguous;
//   static constexpr access::address_space space;
//   void* first() const;             // the first accessed element
//   range<rank> get_range() const;   // what is accessed
//   range<rank> extent() const;      // what it is part of; dimension 0 is never read
//   size(), empty(), get_count(), operator==, operator!= and identity()
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include <sycl/access.hpp>
#include <sycl/detail/accessor_iterator.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <typename T, access::address_space Space>
class atomic;

namespace detail {

// An accessor of no dimensions is laid out as one element in one dimension.
constexpr int rank_of(int dimensions) noexcept { return dimensions == 0 ? 1 : dimensions; }

// `Element` is a reference, or the atomic that SYCL 1.2.1 makes of one.
template <typename Element, typename T>
Element element_at(T* address) noexcept {
  if constexpr (std::is_reference_v<Element>)
    return *address;
  else if constexpr (std::is_same_v<Element, atomic<T, access::address_space::local_space>>)
    return Element(local_ptr<T>(address));
  else
    return Element(global_ptr<T>(address));
}

template <typename T, typename Element>
struct row_subscript {
  T* row;
  Element operator[](std::size_t index) const { return detail::element_at<Element>(row + index); }
};

template <typename T, typename Element>
struct plane_subscript {
  T* plane;
  std::size_t row_length;
  row_subscript<T, Element> operator[](std::size_t index) const {
    return {plane + index * row_length};
  }
};

struct not_an_element {};

// `T` is const if the accessor only reads.
template <typename View, typename T, int Dimensions, bool IsAtomic>
class accessor_base : public View {
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;
  using element = std::conditional_t<IsAtomic, atomic<T, View::space>, T&>;

 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = std::conditional_t<View::contiguous, T*, accessor_iterator<T, rank>>;
  using const_iterator =
      std::conditional_t<View::contiguous, const T*, accessor_iterator<const T, rank>>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  size_type byte_size() const noexcept { return this->size() * sizeof(T); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  std::size_t get_size() const noexcept { return byte_size(); }

  // Not a template, or arithmetic on the accessor would not find it.
  operator std::conditional_t<Dimensions == 0, element, not_an_element>() const {
    return detail::element_at<element>(data());
  }

  template <int D = Dimensions, only_if<(D > 0)> = 0>
  element operator[](id<rank> index) const {
    return detail::element_at<element>(data() + linear_index(index, this->extent()));
  }

  // A template, so that an item<1>, which converts to both an id and a number, has a best match.
  template <typename Index, int D = Dimensions,
            only_if<(D > 0) && std::is_convertible_v<const Index&, std::size_t> &&
                    (D > 1 || !std::is_same_v<Index, id<1>>)> = 0>
  decltype(auto) operator[](const Index& index) const {
    const auto position = static_cast<std::size_t>(index);
    if constexpr (Dimensions == 1) {
      return detail::element_at<element>(data() + position);
    } else if constexpr (Dimensions == 2) {
      return row_subscript<T, element>{data() + position * this->extent()[1]};
    } else {
      const range<3> whole = this->extent();
      return plane_subscript<T, element>{data() + position * whole[1] * whole[2], whole[2]};
    }
  }

  iterator begin() const noexcept { return iterator_at(0); }
  iterator end() const noexcept { return iterator_at(this->size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

 protected:
  using View::View;
  accessor_base() = default;
  explicit accessor_base(const View& converted) noexcept : View(converted) {}

  T* data() const noexcept { return static_cast<T*>(this->first()); }

 private:
  iterator iterator_at(std::size_t position) const noexcept {
    if constexpr (View::contiguous)
      return data() + position;
    else
      return {data(), this->get_range(), this->extent(), static_cast<difference_type>(position)};
  }
};

// The members that name the accessor's own type. It has a `value_type`, a `view` and `Dimensions`.
#define SPOKE_ACCESSOR_MEMBERS(name)                                                         \
  void swap(name& other) noexcept { std::swap<view>(*this, other); }                         \
  template <int D = Dimensions, detail::only_if<D == 0 && !std::is_const_v<value_type>> = 0> \
  const name& operator=(const value_type& value) const {                                     \
    *this->data() = value;                                                                   \
    return *this;                                                                            \
  }                                                                                          \
  template <int D = Dimensions, detail::only_if<D == 0 && !std::is_const_v<value_type>> = 0> \
  const name& operator=(value_type&& value) const {                                          \
    *this->data() = std::move(value);                                                        \
    return *this;                                                                            \
  }

struct hash_accessor {
  template <typename Accessor>
  std::size_t operator()(const Accessor& accessor) const noexcept {
    return accessor.identity();
  }
};

// The implicit conversions keep the element type, and may only take the right to write away.
template <typename From, access_mode FromMode, typename To, access_mode ToMode>
inline constexpr bool access_converts =
    std::is_same_v<const From, const To> &&
    (FromMode == ToMode || (FromMode == access_mode::read_write && ToMode == access_mode::read)) &&
    (!std::is_const_v<From> || std::is_const_v<accessed_type<To, ToMode>>);

}  // namespace detail
}  // namespace sycl
