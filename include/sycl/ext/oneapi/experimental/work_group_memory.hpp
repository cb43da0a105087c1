// sycl_ext_oneapi_work_group_memory: local memory that a kernel captures or takes as an argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <typename DataT, typename PropertyListT = empty_properties_t>
class work_group_memory {
  static constexpr bool is_unbounded = std::is_array_v<DataT> && std::extent_v<DataT> == 0;
  using element = std::conditional_t<is_unbounded, std::remove_extent_t<DataT>, DataT>;

  static_assert(alignof(element) <= sycl::detail::abi::builtin_memory_alignment,
                "local memory is aligned to 128 bytes at most");

 public:
  using value_type = std::remove_all_extents_t<DataT>;

  work_group_memory(const indeterminate_t&) noexcept {}

  template <bool Unbounded = is_unbounded, sycl::detail::only_if<!Unbounded> = 0>
  work_group_memory(handler& commands) noexcept : memory_(commands, 1) {}

  template <bool Unbounded = is_unbounded, sycl::detail::only_if<Unbounded> = 0>
  work_group_memory(std::size_t count, handler& commands) noexcept : memory_(commands, count) {}

  operator DataT&() const noexcept { return *operator&(); }
  DataT* operator&() const noexcept { return static_cast<DataT*>(memory_.first()); }

  template <typename T = DataT, sycl::detail::only_if<!std::is_array_v<T>> = 0>
  const work_group_memory& operator=(const sycl::detail::not_deduced<T>& value) const {
    *operator&() = value;
    return *this;
  }

  template <access::decorated IsDecorated = access::decorated::no>
  multi_ptr<value_type, access::address_space::local_space, IsDecorated> get_multi_ptr() const {
    return multi_ptr<value_type, access::address_space::local_space, IsDecorated>(
        static_cast<value_type*>(memory_.first()));
  }

 private:
  struct view : sycl::detail::local_view<1> {
    view() = default;
    view(handler& commands, std::size_t count) noexcept
        : local_view(commands, range<1>(count), sizeof(element), alignof(element)) {}
    view(sycl::detail::in_kernel tag, std::uint32_t offset) noexcept : local_view(tag, offset) {}
    using local_view::first;
  };

  friend sycl::detail::internals;
  work_group_memory(sycl::detail::in_kernel tag, std::uint32_t offset) noexcept
      : memory_(tag, offset) {}
  sycl::detail::abi::argument state() const noexcept {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(memory_.size(), sizeof(element), &bytes)) bytes = SIZE_MAX;
    return {sycl::detail::abi::argument_kind::local_memory, nullptr, bytes};
  }

  view memory_;
};

}  // namespace sycl::ext::oneapi::experimental
