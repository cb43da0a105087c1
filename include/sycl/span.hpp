// C++20's `std::span`, for C++17 too.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include <sycl/detail/traits.hpp>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <typename ElementType, std::size_t Extent = dynamic_extent>
class span;

namespace detail {

template <typename Container>
inline constexpr std::size_t static_extent = dynamic_extent;
template <typename T, std::size_t N>
inline constexpr std::size_t static_extent<T[N]> = N;
template <typename T, std::size_t N>
inline constexpr std::size_t static_extent<std::array<T, N>> = N;
template <typename T, std::size_t N>
inline constexpr std::size_t static_extent<span<T, N>> = N;

template <typename Container>
inline constexpr std::size_t extent_of =
    static_extent<std::remove_cv_t<std::remove_reference_t<Container>>>;

template <typename Container>
using stored_in = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

template <typename Iterator>
using pointed_to = std::remove_reference_t<decltype(*std::declval<Iterator&>())>;

// C++17 has no way to ask, so there it knows pointers and vectors' iterators.
template <typename Iterator>
constexpr bool is_contiguous() {
#ifdef __cpp_lib_concepts
  return std::contiguous_iterator<Iterator>;
#else
  using vector = std::vector<std::remove_cv_t<pointed_to<Iterator>>>;
  if constexpr (std::is_pointer_v<Iterator>)
    return true;
  else
    return std::is_same_v<Iterator, typename vector::iterator> ||
           std::is_same_v<Iterator, typename vector::const_iterator>;
#endif
}

template <typename Iterator>
constexpr pointed_to<Iterator>* address_at(Iterator position) {
  if constexpr (std::is_pointer_v<Iterator>)
    return position;
  else
    return position.operator->();
}

}  // namespace detail

template <typename ElementType, std::size_t Extent>
class span {
  template <typename Container>
  using if_holds_elements =
      detail::only_if<std::is_convertible_v<detail::stored_in<Container> (*)[], ElementType (*)[]>>;
  template <typename Iterator>
  using if_finds_elements = detail::only_if<
      std::is_convertible_v<detail::pointed_to<Iterator> (*)[], ElementType (*)[]> &&
      detail::is_contiguous<Iterator>()>;
  template <typename Container>
  static constexpr bool always_fits =
      Extent == dynamic_extent || Extent == detail::extent_of<Container>;

 public:
  using element_type = ElementType;
  using value_type = std::remove_cv_t<ElementType>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = ElementType*;
  using const_pointer = const ElementType*;
  using reference = ElementType&;
  using const_reference = const ElementType&;
  using iterator = pointer;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <size_type N = Extent, detail::only_if<N == 0 || N == dynamic_extent> = 0>
  constexpr span() noexcept {}
  constexpr span(pointer first, size_type count) : data_(first), size_(count) {}
  template <typename Iterator, if_finds_elements<Iterator> = 0,
            detail::only_if<!std::is_pointer_v<Iterator>> = 0>
  constexpr span(Iterator first, size_type count) : span(detail::address_at(first), count) {}
  template <typename Iterator, typename End, if_finds_elements<Iterator> = 0,
            detail::only_if<!std::is_convertible_v<End, size_type>> = 0>
  constexpr span(Iterator first, End last)
      : span(detail::address_at(first), static_cast<size_type>(last - first)) {}

  template <typename Container, if_holds_elements<Container> = 0,
            detail::only_if<always_fits<Container>> = 0>
  constexpr span(Container&& container) : span(std::data(container), std::size(container)) {}
  template <typename Container, if_holds_elements<Container> = 0,
            detail::only_if<!always_fits<Container> &&
                            detail::extent_of<Container> == dynamic_extent> = 0>
  constexpr explicit span(Container&& container)
      : span(std::data(container), std::size(container)) {}

  constexpr size_type size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(ElementType); }
  [[nodiscard]] constexpr bool empty() const noexcept { return size() == 0; }

  constexpr pointer data() const noexcept { return data_; }
  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }

  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<ElementType> first(size_type count) const { return {data_, count}; }
  constexpr span<ElementType> last(size_type count) const { return {end() - count, count}; }
  constexpr span<ElementType> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  template <size_type Count>
  constexpr span<ElementType, Count> first() const {
    return {data_, Count};
  }
  template <size_type Count>
  constexpr span<ElementType, Count> last() const {
    return {end() - Count, Count};
  }
  template <size_type Offset, size_type Count = dynamic_extent>
  constexpr auto subspan() const {
    constexpr bool is_rest = Count == dynamic_extent && Extent != dynamic_extent;
    return span<ElementType, (is_rest ? Extent - Offset : Count)>(subspan(Offset, Count));
  }

 private:
  pointer data_ = nullptr;
  size_type size_ = 0;
};

template <typename Iterator, typename EndOrSize>
span(Iterator, EndOrSize) -> span<detail::pointed_to<Iterator>>;
template <typename Container>
span(Container&&) -> span<detail::stored_in<Container>, detail::extent_of<Container>>;

template <typename T, std::size_t N>
span<const std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_bytes(
    span<T, N> values) noexcept {
  return {reinterpret_cast<const std::byte*>(values.data()), values.size_bytes()};
}

template <typename T, std::size_t N, detail::only_if<!std::is_const_v<T>> = 0>
span<std::byte, N == dynamic_extent ? N : N * sizeof(T)> as_writable_bytes(
    span<T, N> values) noexcept {
  return {reinterpret_cast<std::byte*>(values.data()), values.size_bytes()};
}

}  // namespace sycl

#ifdef __cpp_lib_ranges
template <typename T, std::size_t N>
inline constexpr bool std::ranges::enable_borrowed_range<sycl::span<T, N>> = true;
template <typename T, std::size_t N>
inline constexpr bool std::ranges::enable_view<sycl::span<T, N>> = true;
#endif
