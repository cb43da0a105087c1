#pragma once

#include <cstddef>

#include <sycl/detail/launch_queries.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true>
class item {
 public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  // `index` includes the offset.
  constexpr item(detail::in_kernel, const id<Dimensions>& index, const range<Dimensions>& extent,
                 const id<Dimensions>& offset = {}) noexcept
      : index_(index), extent_(extent), offset_(offset) {}
  template <bool Other, detail::only_if<WithOffset && !Other> = 0>
  constexpr item(const item<Dimensions, Other>& other) noexcept
      : index_(other.get_id()), extent_(other.get_range()) {}

  constexpr id<Dimensions> get_id() const noexcept { return index_; }
  constexpr std::size_t get_id(int dimension) const noexcept {
    return detail::component(index_, dimension);
  }
  constexpr std::size_t operator[](int dimension) const noexcept {
    return detail::component(index_, dimension);
  }
  constexpr range<Dimensions> get_range() const noexcept { return extent_; }
  constexpr std::size_t get_range(int dimension) const noexcept {
    return detail::component(extent_, dimension);
  }
  constexpr id<Dimensions> get_offset() const noexcept { return offset_; }
  constexpr std::size_t get_offset(int dimension) const noexcept {
    return detail::component(offset_, dimension);
  }

  constexpr std::size_t get_linear_id() const noexcept {
    return detail::linear_index(index_ - offset_, extent_);
  }

  constexpr operator detail::number_if_1d<Dimensions>() const noexcept {
    return detail::number_if_1d<Dimensions>(index_[0]);
  }

  // Templates, so that comparing a one-dimensional item with a number compares numbers.
  template <bool Other>
  friend constexpr bool operator==(const item& left,
                                   const item<Dimensions, Other>& right) noexcept {
    return left.index_ == right.get_id() && left.extent_ == right.get_range() &&
           left.offset_ == right.get_offset();
  }
  template <bool Other>
  friend constexpr bool operator!=(const item& left,
                                   const item<Dimensions, Other>& right) noexcept {
    return !(left == right);
  }

 private:
  id<Dimensions> index_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

}  // namespace sycl
