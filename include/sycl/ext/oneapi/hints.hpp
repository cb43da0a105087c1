// Properties and calls that change no result, and that no backend acts on.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/queue.hpp>

namespace sycl {

#define SPOKE_HINT(scope, name)                                                    \
  namespace scope {                                                                \
  struct name : sycl::detail::property_base<sycl::detail::abi::property::name> {}; \
  }
#define SPOKE_QUEUE_HINT(vendor, name)           \
  SPOKE_HINT(ext::vendor::property::queue, name) \
  template <>                                    \
  struct is_property_of<ext::vendor::property::queue::name, queue> : std::true_type {};
SPOKE_QUEUE_HINT(oneapi, discard_events)
SPOKE_QUEUE_HINT(oneapi, priority_low)
SPOKE_QUEUE_HINT(oneapi, priority_normal)
SPOKE_QUEUE_HINT(oneapi, priority_high)
SPOKE_QUEUE_HINT(intel, immediate_command_list)
SPOKE_QUEUE_HINT(intel, no_immediate_command_list)
SPOKE_HINT(ext::oneapi::property::buffer, use_pinned_host_memory)
SPOKE_HINT(ext::oneapi::property::usm, device_read_only)
#undef SPOKE_QUEUE_HINT
#undef SPOKE_HINT

namespace ext::oneapi::experimental {

inline void prepare_for_device_copy(const void*, std::size_t, const context&) {}
inline void prepare_for_device_copy(const void*, std::size_t, const queue&) {}
inline void release_from_device_copy(const void*, const context&) {}
inline void release_from_device_copy(const void*, const queue&) {}

}  // namespace ext::oneapi::experimental
}  // namespace sycl
