// The commands on pointers that handlers and queues share.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <sycl/abi/commands.hpp>
#include <sycl/detail/handle.hpp>

namespace sycl::detail {

template <typename T>
abi::memory_command copy_command(const T* from, T* to, std::size_t count) noexcept {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  return {abi::memory_operation::copy, {to}, {from}, sizeof(element), count};
}

// It refers to `pattern`.
template <typename T>
abi::memory_command fill_command(void* to, const T& pattern, std::size_t count) noexcept {
  return {abi::memory_operation::fill, {to}, {std::addressof(pattern)}, sizeof(T), count};
}

inline abi::memory_command hint_command(abi::memory_operation hint, const void* memory,
                                        std::size_t bytes) noexcept {
  return {hint, {memory}, {}, 1, bytes};
}

}  // namespace sycl::detail
