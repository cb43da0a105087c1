#pragma once

#include <cstddef>

#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions = 1>
class h_item {
  using part = item<Dimensions, false>;

 public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;
  h_item(detail::in_kernel, const part& global, const part& physical, const part& logical) noexcept
      : global_(global), physical_(physical), logical_(logical) {}

#define SPOKE_ITEM_PART(name, member)                                                            \
  part get_##name() const noexcept { return member; }                                            \
  id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                    \
  range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }           \
  std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); } \
  std::size_t get_##name##_range(int dimension) const noexcept {                                 \
    return member.get_range(dimension);                                                          \
  }
  SPOKE_ITEM_PART(global, global_)
  SPOKE_ITEM_PART(local, logical_)
  SPOKE_ITEM_PART(logical_local, logical_)
  SPOKE_ITEM_PART(physical_local, physical_)
#undef SPOKE_ITEM_PART

  friend bool operator==(const h_item& left, const h_item& right) noexcept {
    return left.global_ == right.global_ && left.physical_ == right.physical_ &&
           left.logical_ == right.logical_;
  }
  friend bool operator!=(const h_item& left, const h_item& right) noexcept {
    return !(left == right);
  }

 private:
  part global_;
  part physical_;
  part logical_;
};

}  // namespace sycl
