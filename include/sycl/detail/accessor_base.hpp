// The members that all accessors share, over a view of where the elements are. A view has:
//
//   static constexpr bool contiguous;
//   void* first() const;          // the first accessed element
//   range<rank> part() const;     // what is accessed
//   range<rank> extent() const;   // what it is part of; dimension 0 is never read
//   std::uintptr_t identity() const;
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

template <typename T, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const T, T>;

// What a subscript gives for the element at an address.
template <typename T, access_mode Mode, access::address_space Space>
struct element_access {
  using type = T&;
  static T& at(T* address) noexcept { return *address; }
};

template <typename T, access::address_space Space>
struct element_access<T, access_mode::atomic, Space> {
  using type = atomic<T, Space>;
  static type at(T* address) noexcept { return type(multi_ptr<T, Space>(address)); }
};

template <typename T, typename Access>
struct row_subscript {
  T* row;
  typename Access::type operator[](std::size_t index) const { return Access::at(row + index); }
};

template <typename T, typename Access>
struct plane_subscript {
  T* plane;
  std::size_t row_length;
  row_subscript<T, Access> operator[](std::size_t index) const {
    return {plane + index * row_length};
  }
};

struct not_an_element {};

template <typename Derived, typename View, typename DataT, int Dimensions, access_mode Mode,
          access::address_space Space>
class accessor_base {
  static constexpr int rank = rank_of(Dimensions);
  using element = element_access<accessed_type<DataT, Mode>, Mode, Space>;

  template <typename T>
  using iterator_over = std::conditional_t<View::contiguous, T*, accessor_iterator<T, rank>>;
  template <int D>
  using if_assignable = only_if<D == 0 && !std::is_const_v<accessed_type<DataT, Mode>>>;

 public:
  using value_type = accessed_type<DataT, Mode>;
  using reference = value_type&;
  using const_reference = const DataT&;
  using iterator = iterator_over<value_type>;
  using const_iterator = iterator_over<const value_type>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  void swap(Derived& other) noexcept { std::swap(view_, other.view_); }

  size_type size() const noexcept { return view_.part().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(DataT); }
  size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(DataT); }
  bool empty() const noexcept { return size() == 0; }
  std::size_t get_count() const noexcept { return size(); }
  std::size_t get_size() const noexcept { return byte_size(); }
  range<rank> get_range() const noexcept { return view_.part(); }

  // Not a template, or arithmetic on the accessor would not find it.
  operator std::conditional_t<Dimensions == 0, typename element::type, not_an_element>() const {
    return element::at(first());
  }

  template <int D = Dimensions, if_assignable<D> = 0>
  const Derived& operator=(const value_type& value) const {
    *first() = value;
    return static_cast<const Derived&>(*this);
  }

  template <int D = Dimensions, only_if<(D > 0)> = 0>
  typename element::type operator[](id<rank> index) const {
    return element::at(first() + linear_index(index, view_.extent()));
  }

  // A template, so that an item<1>, which converts to both an id and a number, has a best match.
  template <typename Index, int D = Dimensions,
            only_if<(D > 0) && std::is_convertible_v<const Index&, std::size_t> &&
                    !std::is_same_v<Index, id<1>>> = 0>
  decltype(auto) operator[](const Index& index) const {
    const auto position = static_cast<std::size_t>(index);
    if constexpr (Dimensions == 1)
      return element::at(first() + position);
    else
      return slice(position);
  }

  template <int D = Dimensions, only_if<(D > 1)> = 0>
  auto operator[](id<1> index) const {
    return slice(index[0]);
  }

  iterator begin() const noexcept {
    if constexpr (View::contiguous)
      return first();
    else
      return {first(), view_.part(), view_.extent()};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  friend bool operator==(const Derived& a, const Derived& b) noexcept {
    return a.view_.identity() == b.view_.identity();
  }
  friend bool operator!=(const Derived& a, const Derived& b) noexcept { return !(a == b); }

 protected:
  template <typename, typename, typename, int, access_mode, access::address_space>
  friend class accessor_base;
  template <typename>
  friend struct hash_accessor;

  accessor_base() = default;

  // Builds the view in place, because copying one costs a call to the runtime.
  template <typename... Args>
  explicit accessor_base(std::in_place_t, Args&&... args) : view_(std::forward<Args>(args)...) {}

  template <typename Other>
  static const View& view_of(const Other& other) noexcept {
    return other.view_;
  }

  value_type* first() const noexcept { return static_cast<value_type*>(view_.first()); }

  View view_;

 private:
  auto slice(std::size_t index) const {
    const range<rank> extent = view_.extent();
    if constexpr (Dimensions == 2)
      return row_subscript<value_type, element>{first() + index * extent[1]};
    else
      return plane_subscript<value_type, element>{first() + index * extent[1] * extent[2],
                                                  extent[2]};
  }
};

template <typename Accessor>
struct hash_accessor {
  std::size_t operator()(const Accessor& accessor) const noexcept {
    return accessor.view_.identity();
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
