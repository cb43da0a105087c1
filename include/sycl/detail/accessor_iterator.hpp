// Walks the elements of an accessor whose rows may have gaps between them.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

class iterator_position {
  using self = iterator_position;

 public:
  friend std::ptrdiff_t operator-(self a, self b) noexcept { return a.position_ - b.position_; }
  friend bool operator==(self a, self b) noexcept { return a.position_ == b.position_; }
  friend bool operator!=(self a, self b) noexcept { return a.position_ != b.position_; }
  friend bool operator<(self a, self b) noexcept { return a.position_ < b.position_; }
  friend bool operator>(self a, self b) noexcept { return a.position_ > b.position_; }
  friend bool operator<=(self a, self b) noexcept { return a.position_ <= b.position_; }
  friend bool operator>=(self a, self b) noexcept { return a.position_ >= b.position_; }

 protected:
  template <int Dimensions>
  std::size_t offset_in(const range<Dimensions>& part,
                        const range<Dimensions>& extent) const noexcept {
    const auto position = static_cast<std::size_t>(position_);
    if (part[1] == extent[1] && part[Dimensions - 1] == extent[Dimensions - 1]) return position;
    return linear_index(index_at(position, part), extent);
  }

  std::ptrdiff_t position_ = 0;
};

template <typename T, int Dimensions>
class accessor_iterator : public iterator_position {
  using self = accessor_iterator;

 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  accessor_iterator() = default;
  accessor_iterator(T* first, const range<Dimensions>& part, const range<Dimensions>& extent,
                    difference_type position) noexcept
      : first_(first), part_(part), extent_(extent) {
    position_ = position;
  }

  template <typename U, only_if<std::is_same_v<U, const T>> = 0>
  operator accessor_iterator<U, Dimensions>() const noexcept {
    return {first_, part_, extent_, position_};
  }

  T& operator*() const noexcept { return first_[offset_in(part_, extent_)]; }
  T* operator->() const noexcept { return first_ + offset_in(part_, extent_); }
  T& operator[](difference_type steps) const noexcept { return *(*this + steps); }

  self& operator+=(difference_type steps) noexcept {
    position_ += steps;
    return *this;
  }
  self& operator-=(difference_type steps) noexcept { return *this += -steps; }
  self& operator++() noexcept { return *this += 1; }
  self& operator--() noexcept { return *this += -1; }
  self operator++(int) noexcept { return {first_, part_, extent_, position_++}; }
  self operator--(int) noexcept { return {first_, part_, extent_, position_--}; }
  self operator+(difference_type steps) const noexcept { return self(*this) += steps; }
  self operator-(difference_type steps) const noexcept { return self(*this) += -steps; }
  friend self operator+(difference_type steps, self from) noexcept { return from += steps; }

 private:
  T* first_ = nullptr;
  range<Dimensions> part_;
  range<Dimensions> extent_;
};

}  // namespace sycl::detail
