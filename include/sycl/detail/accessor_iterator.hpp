// Walks the elements of an accessor whose rows may have gaps between them.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

template <typename T, int Dimensions>
class accessor_iterator {
  using self = accessor_iterator;

 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  accessor_iterator() = default;
  accessor_iterator(T* first, const range<Dimensions>& part, const range<Dimensions>& extent,
                    difference_type position = 0) noexcept
      : first_(first), part_(part), extent_(extent), position_(position) {}

  template <typename U, only_if<std::is_same_v<U, const T>> = 0>
  operator accessor_iterator<U, Dimensions>() const noexcept {
    return {first_, part_, extent_, position_};
  }

  T& operator*() const noexcept {
    if (part_[1] == extent_[1] && part_[Dimensions - 1] == extent_[Dimensions - 1])
      return first_[position_];
    return first_[linear_index(index_at(static_cast<std::size_t>(position_), part_), extent_)];
  }
  T* operator->() const noexcept { return &**this; }
  T& operator[](difference_type steps) const noexcept { return *(*this + steps); }

  self& operator+=(difference_type steps) noexcept {
    position_ += steps;
    return *this;
  }
  self& operator-=(difference_type steps) noexcept { return *this += -steps; }
  self& operator++() noexcept { return *this += 1; }
  self& operator--() noexcept { return *this -= 1; }
  self operator++(int) noexcept { return ++*this - 1; }
  self operator--(int) noexcept { return --*this + 1; }

  friend self operator+(self from, difference_type steps) noexcept { return from += steps; }
  friend self operator+(difference_type steps, self from) noexcept { return from += steps; }
  friend self operator-(self from, difference_type steps) noexcept { return from -= steps; }
  friend difference_type operator-(const self& a, const self& b) noexcept {
    return a.position_ - b.position_;
  }

  friend bool operator==(const self& a, const self& b) noexcept { return a - b == 0; }
  friend bool operator!=(const self& a, const self& b) noexcept { return a - b != 0; }
  friend bool operator<(const self& a, const self& b) noexcept { return a - b < 0; }
  friend bool operator>(const self& a, const self& b) noexcept { return a - b > 0; }
  friend bool operator<=(const self& a, const self& b) noexcept { return a - b <= 0; }
  friend bool operator>=(const self& a, const self& b) noexcept { return a - b >= 0; }

 private:
  T* first_ = nullptr;
  range<Dimensions> part_;
  range<Dimensions> extent_;
  difference_type position_ = 0;
};

}  // namespace sycl::detail
