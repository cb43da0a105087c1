// sycl_ext_oneapi_work_group_static: a variable of which each work-group has its own.
#pragma once

#include <type_traits>

#include <sycl/abi/group_builtins.hpp>
#include <sycl/detail/traits.hpp>

namespace sycl::ext::oneapi::experimental {

template <typename T>
class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "work_group_static needs a type that is trivial to construct and destroy");

 public:
  work_group_static() = default;
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;

  T* operator&() { return static_cast<T*>(__spoke_group_static(this, sizeof(T), alignof(T))); }
  operator T&() { return *operator&(); }

  template <typename U = T, sycl::detail::only_if<!std::is_array_v<U>> = 0>
  work_group_static& operator=(const sycl::detail::not_deduced<U>& value) {
    *operator&() = value;
    return *this;
  }

 private:
  [[maybe_unused]] ::spoke::abi::group_static_mark mark_;
};

}  // namespace sycl::ext::oneapi::experimental
