// Unified shared memory: allocation and pointer queries.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/abi/memory.hpp>
#include <sycl/queue.hpp>

namespace sycl {

namespace usm {
enum class alloc { host, device, shared, unknown };
}

namespace detail {

// An alignment of 0 asks for the type's own, and one that is no power of two gives null.
template <typename T>
T* allocate(std::size_t alignment, std::size_t count, abi::device* owner, abi::object* context,
            usm::alloc kind) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  if ((alignment & (alignment - 1)) != 0) return nullptr;
  return static_cast<T*>(
      abi::allocate_usm(context, owner, static_cast<abi::usm_kind>(kind), count, sizeof(element),
                        alignment < alignof(element) ? alignof(element) : alignment));
}

}  // namespace detail

// Without a type, each takes a number of bytes and returns a void*.
template <typename T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const device& owner,
                 const context& where, usm::alloc kind, const property_list& = {}) {
  return detail::allocate<T>(alignment, count, detail::internals::state(owner),
                             detail::internals::state(where), kind);
}

template <typename T = void>
T* aligned_alloc(std::size_t alignment, std::size_t count, const queue& where, usm::alloc kind,
                 const property_list& = {}) {
  const detail::abi::queue_facts& facts = detail::abi::facts_of(detail::internals::state(where));
  return detail::allocate<T>(alignment, count, facts.target, facts.context, kind);
}

template <typename T = void>
T* malloc(std::size_t count, const device& owner, const context& where, usm::alloc kind,
          const property_list& = {}) {
  return sycl::aligned_alloc<T>(0, count, owner, where, kind);
}

template <typename T = void>
T* malloc(std::size_t count, const queue& where, usm::alloc kind, const property_list& = {}) {
  return sycl::aligned_alloc<T>(0, count, where, kind);
}

template <typename T = void>
T* aligned_alloc_host(std::size_t alignment, std::size_t count, const context& where,
                      const property_list& = {}) {
  return detail::allocate<T>(alignment, count, nullptr, detail::internals::state(where),
                             usm::alloc::host);
}

template <typename T = void>
T* malloc_host(std::size_t count, const context& where, const property_list& = {}) {
  return sycl::aligned_alloc_host<T>(0, count, where);
}

#define SPOKE_ALLOCATE_BY_QUEUE(kind)                                                   \
  template <typename T = void>                                                          \
  T* aligned_alloc_##kind(std::size_t alignment, std::size_t count, const queue& where, \
                          const property_list& = {}) {                                  \
    return sycl::aligned_alloc<T>(alignment, count, where, usm::alloc::kind);           \
  }                                                                                     \
  template <typename T = void>                                                          \
  T* malloc_##kind(std::size_t count, const queue& where, const property_list& = {}) {  \
    return sycl::aligned_alloc<T>(0, count, where, usm::alloc::kind);                   \
  }
#define SPOKE_ALLOCATE_BY_DEVICE(kind)                                                   \
  template <typename T = void>                                                           \
  T* aligned_alloc_##kind(std::size_t alignment, std::size_t count, const device& owner, \
                          const context& where, const property_list& = {}) {             \
    return sycl::aligned_alloc<T>(alignment, count, owner, where, usm::alloc::kind);     \
  }                                                                                      \
  template <typename T = void>                                                           \
  T* malloc_##kind(std::size_t count, const device& owner, const context& where,         \
                   const property_list& = {}) {                                          \
    return sycl::aligned_alloc<T>(0, count, owner, where, usm::alloc::kind);             \
  }
SPOKE_ALLOCATE_BY_QUEUE(host)
SPOKE_ALLOCATE_BY_QUEUE(device)
SPOKE_ALLOCATE_BY_QUEUE(shared)
SPOKE_ALLOCATE_BY_DEVICE(device)
SPOKE_ALLOCATE_BY_DEVICE(shared)
#undef SPOKE_ALLOCATE_BY_QUEUE
#undef SPOKE_ALLOCATE_BY_DEVICE

inline void free(void* memory, const context& where) {
  detail::abi::free_usm(detail::internals::state(where), memory);
}

inline void free(void* memory, const queue& where) {
  detail::abi::free_usm(detail::abi::facts_of(detail::internals::state(where)).context, memory);
}

inline usm::alloc get_pointer_type(const void* pointer, const context& where) {
  return static_cast<usm::alloc>(
      detail::abi::facts_of_pointer(detail::internals::state(where), pointer).kind);
}

inline device get_pointer_device(const void* pointer, const context& where) {
  detail::abi::device* owner =
      detail::abi::facts_of_pointer(detail::internals::state(where), pointer).owner;
  if (owner == nullptr)
    throw exception(errc::invalid,
                    "get_pointer_device was given a pointer that is in no USM allocation of the "
                    "context. Check with get_pointer_type first.");
  return detail::internals::make<device>(owner);
}

}  // namespace sycl
