#pragma once

// libstdc++ has std::mutex in a header far smaller than <mutex>.
#if __has_include(<bits/std_mutex.h>)
#include <bits/std_mutex.h>
#else
#include <mutex>
#endif

#include <type_traits>
#include <utility>

#include <sycl/access.hpp>
#include <sycl/context.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
namespace property::buffer {

struct use_host_ptr : detail::property_base<detail::abi::property::use_host_ptr> {};

class use_mutex : public detail::property_base<detail::abi::property::use_mutex> {
 public:
  use_mutex(std::mutex& mutex) : mutex_(&mutex) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

  void store(detail::abi::properties& values) const noexcept { values.mutex = mutex_; }
  template <typename Property>
  static Property load(const detail::abi::properties& values) {
    return *static_cast<std::mutex*>(values.mutex);
  }

 private:
  std::mutex* mutex_;
};

class context_bound : public detail::property_base<detail::abi::property::context_bound> {
 public:
  context_bound(context bound) : context_(std::move(bound)) {}
  context get_context() const { return context_; }

  void store(detail::abi::properties& values) const noexcept {
    values.context = detail::internals::state(context_);
  }
  template <typename Property>
  static Property load(const detail::abi::properties& values) {
    return detail::borrow_context(values.context);
  }

 private:
  context context_;
};

}  // namespace property::buffer

template <typename T, int Dimensions, typename Allocator>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, Dimensions, Allocator>>
    : std::true_type {};
template <typename T, int Dimensions, typename Allocator>
struct is_property_of<property::buffer::use_mutex, buffer<T, Dimensions, Allocator>>
    : std::true_type {};
template <typename T, int Dimensions, typename Allocator>
struct is_property_of<property::buffer::context_bound, buffer<T, Dimensions, Allocator>>
    : std::true_type {};

}  // namespace sycl
