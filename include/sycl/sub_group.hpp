#pragma once

#include <cstdint>

#include <sycl/access.hpp>
#include <sycl/detail/launch_queries.hpp>
#include <sycl/detail/old_sub_group_members.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

namespace sycl {

class sub_group : public detail::old_sub_group_members {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;
  explicit sub_group(detail::in_kernel) noexcept : index_(__spoke_sub_group_id()) {}

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __spoke_sub_group_max_size(); }

  std::uint32_t get_group_linear_id() const noexcept { return index_; }
  std::uint32_t get_local_linear_id() const noexcept { return __spoke_sub_group_local_id(); }

  std::uint32_t get_group_linear_range() const noexcept {
    const std::uint32_t full = __spoke_sub_group_max_size();
    return (work_group_size() + full - 1) / full;
  }

  std::uint32_t get_local_linear_range() const noexcept {
    const std::uint32_t full = __spoke_sub_group_max_size();
    const std::uint32_t rest = work_group_size() % full;
    return rest != 0 && get_group_linear_id() == work_group_size() / full ? rest : full;
  }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  void barrier(access::fence_space = access::fence_space::global_and_local) const {
    __spoke_barrier(spoke::abi::scope::sub_group);
  }

  friend bool operator==(const sub_group& left, const sub_group& right) noexcept {
    return left.index_ == right.index_;
  }
  friend bool operator!=(const sub_group& left, const sub_group& right) noexcept {
    return !(left == right);
  }

 private:
  static std::uint32_t work_group_size() noexcept {
    return static_cast<std::uint32_t>(detail::local_linear_size());
  }

  std::uint32_t index_;
};

}  // namespace sycl
