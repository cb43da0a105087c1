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
    return index_[dimension] + offset_[dimension];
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

  // A work-item can only ever hold its own item.
  friend bool operator==(const nd_item&, const nd_item&) noexcept { return true; }
  friend bool operator!=(const nd_item&, const nd_item&) noexcept { return false; }

 private:
  id<Dimensions> index_;
  id<Dimensions> offset_;
};

namespace detail {

template <int Dimensions>
nd_item<Dimensions> launched_nd_item(const id<Dimensions>& offset = {}) noexcept {
  return {{query_all<id<Dimensions>, __spoke_group_id>(),
           query_all<range<Dimensions>, __spoke_group_count>(),
           query_all<range<Dimensions>, __spoke_global_size>()},
          query_all<id<Dimensions>, __spoke_global_id>(),
          offset};
}

}  // namespace detail
}  // namespace sycl
