#pragma once

#include <cstddef>

#include <sycl/detail/work_group_member.hpp>
#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

template <int Dimensions = 1>
class nd_item : public detail::work_group_member<Dimensions> {
 public:
  nd_item() = delete;
  // `index` does not include the offset.
  nd_item(const detail::group_place<Dimensions>& place, const id<Dimensions>& index,
          const id<Dimensions>& offset) noexcept
      : detail::work_group_member<Dimensions>(place), index_(index), offset_(offset) {}

  id<Dimensions> get_global_id() const noexcept { return index_ + offset_; }
  std::size_t get_global_id(int dimension) const noexcept {
    return detail::component(index_, dimension) + detail::component(offset_, dimension);
  }
  std::size_t get_global_linear_id() const noexcept {
    return detail::linear_index(index_, this->get_global_range());
  }

  group<Dimensions> get_group() const noexcept { return group<Dimensions>(this->place()); }
  std::size_t get_group(int dimension) const noexcept { return get_group()[dimension]; }
  sub_group get_sub_group() const noexcept { return sub_group(detail::in_kernel{}); }

  id<Dimensions> get_offset() const noexcept { return offset_; }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return {this->get_global_range(), this->get_local_range(), offset_};
  }

  void barrier(access::fence_space = access::fence_space::global_and_local) const {
    __spoke_barrier(spoke::abi::scope::work_group);
  }

  friend bool operator==(const nd_item& left, const nd_item& right) noexcept {
    return left.place().is_at(right.place()) && left.index_ == right.index_ &&
           left.offset_ == right.offset_;
  }
  friend bool operator!=(const nd_item& left, const nd_item& right) noexcept {
    return !(left == right);
  }

 private:
  id<Dimensions> index_;
  id<Dimensions> offset_;
};

namespace detail {

// The compiler knows that this is 0 in a launch without an offset, and so that ids fit 32 bits.
template <int Dimensions>
id<Dimensions> offset_of_launch(id<Dimensions> offset) noexcept {
  offset[0] = __spoke_offset(offset[0]);
  if constexpr (Dimensions > 1) offset[1] = __spoke_offset(offset[1]);
  if constexpr (Dimensions > 2) offset[2] = __spoke_offset(offset[2]);
  detail::remember<offset_slot>(offset);
  return offset;
}

template <int Dimensions>
nd_item<Dimensions> launched_nd_item(const id<Dimensions>& offset) noexcept {
  return {launched_place<Dimensions>(), query_all<id<Dimensions>, __spoke_global_id>(),
          detail::offset_of_launch(offset)};
}

// The calling work-item, as a member of any group of the launched size.
template <int Dimensions>
nd_item<Dimensions> nd_item_in_group(const id<Dimensions>& group_id,
                                     const range<Dimensions>& group_count,
                                     const id<Dimensions>& offset) noexcept {
  const auto local_size = query_all<range<Dimensions>, __spoke_local_size>();
  return {{group_id, group_count, local_size, group_count * local_size},
          group_id * id<Dimensions>(local_size) + query_all<id<Dimensions>, __spoke_local_id>(),
          offset};
}

}  // namespace detail
}  // namespace sycl
