// The runtime's objects, as the headers see them.
//
// Users keep binaries that call the functions in this folder, so their signatures, the layouts of
// these types and the values of enumerators are fixed: add, never change. They pass plain data
// only, and report failure by throwing sycl::exception.
#pragma once

#include <cstddef>
#include <cstdint>

#define SPOKE_EXPORT __attribute__((visibility("default")))

namespace spoke::abi {

// A context, queue, buffer, accessor or source of events. A function that returns a new one, or an
// event, gives the caller a reference to release.
struct object;

SPOKE_EXPORT void retain(object*) noexcept;
SPOKE_EXPORT void release(object*) noexcept;

// A function object of the user's. The runtime owns it from the call that passes it, even if that
// call throws. All null stands for none.
struct callback {
  void* function = nullptr;
  void (*call)(void* function, const void* argument) = nullptr;
  void (*destroy)(void* function) noexcept = nullptr;
};

// Elements that the runtime owns, or that outlive the call.
template <typename T>
struct list {
  const T* first = nullptr;
  std::size_t count = 0;

  const T* begin() const noexcept { return first; }
  const T* end() const noexcept { return first + count; }
};

enum class property : std::uint32_t {
  no_init,
  in_order,
  enable_profiling,
  use_host_ptr,
  use_mutex,
  context_bound,
  initialize_to_identity,
  discard_events,
  priority_low,
  priority_normal,
  priority_high,
  immediate_command_list,
  no_immediate_command_list,
  use_pinned_host_memory,
  device_read_only
};

struct properties {
  std::uint64_t present = 0;  // a bit for each `property`
  void* mutex = nullptr;      // a std::mutex, with `use_mutex`
  object* context = nullptr;  // with `context_bound`

  bool has(property which) const noexcept {
    return (present >> static_cast<std::uint32_t>(which) & 1) != 0;
  }
};

// What a context, queue, buffer or accessor was made with.
SPOKE_EXPORT const properties& properties_of(object*) noexcept;

}  // namespace spoke::abi
