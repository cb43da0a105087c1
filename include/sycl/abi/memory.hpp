// USM, buffers and accessors.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/devices.hpp>
#include <sycl/abi/object.hpp>

namespace spoke::abi {

struct command_group;

enum class usm_kind : std::uint32_t { host, device, shared, unknown };

struct usm_facts {
  usm_kind kind;
  device* owner;  // null if the kind is unknown
};

// Null if the request cannot be met. `owner` is ignored for host memory.
SPOKE_EXPORT void* allocate_usm(object* context, device* owner, usm_kind, std::size_t count,
                                std::size_t element_bytes, std::size_t alignment);
SPOKE_EXPORT void free_usm(object* context, void* memory);
SPOKE_EXPORT usm_facts facts_of_pointer(object* context, const void* pointer);

// In SYCL's order, with the dimensions that are not used in front.
struct box {
  std::size_t element_bytes;
  std::size_t extent[3];  // of the whole buffer
  std::size_t range[3];
  std::size_t offset[3];
};

enum class host_data : std::uint32_t {
  none,
  uninitialized,  // memory for the buffer alone
  initialized,    // the same, holding its first contents
  read_only,      // the user's, never to be written
  written_back    // the user's, to hold the last contents
};

// Throws if the size overflows.
SPOKE_EXPORT std::size_t bytes_in(const box&);

// `owner` is destroyed once `data` is no longer in use, and never called.
SPOKE_EXPORT object* create_buffer(std::size_t bytes, std::size_t alignment, host_data,
                                   const void* data, callback owner, const properties&);
// The same for `whole.extent`. Null `data` counts as `host_data::none`.
SPOKE_EXPORT object* create_buffer_of(const box& whole, std::size_t alignment, host_data,
                                      const void* data, callback owner, const properties&);
// For a new buffer. If it comes to need host memory, `allocate` is called once, with a `void*` to
// set. It is called at once if the buffer has no data, and keeps the memory until it is destroyed.
SPOKE_EXPORT void set_host_allocator(object* buffer, callback allocate);
SPOKE_EXPORT object* create_sub_buffer(object* parent, const box&);
SPOKE_EXPORT bool is_sub_buffer(object* buffer) noexcept;
// `write` is called with the last contents.
SPOKE_EXPORT void set_final_data(object* buffer, callback write) noexcept;
SPOKE_EXPORT void set_write_back(object* buffer, bool enabled) noexcept;

enum class access : std::uint32_t { read, write, overwrite };

// The start of every accessor to a buffer. In a kernel's closure the runtime sets `data` to the
// first accessed element. On the host it points to a `void*` that holds that address while a host
// task or host accessor may use it.
struct accessor_slot {
  void* data = nullptr;
  object* state = nullptr;
};

// In a kernel's closure the runtime also adds these to `state`.
inline constexpr std::uintptr_t placeholder_mark = 1;
inline constexpr std::uintptr_t no_init_mark = 2;

// Without a command group it makes a placeholder.
SPOKE_EXPORT accessor_slot create_accessor(object* buffer, const box&, access, const properties&,
                                           command_group*);
// The same for an accessor that a device uses, whose sub-buffer must start where the device allows.
SPOKE_EXPORT accessor_slot create_device_accessor(object* buffer, const box&, access,
                                                  const properties&, command_group*);
// Waits until the host may use the elements.
SPOKE_EXPORT accessor_slot create_host_accessor(object* buffer, const box&, access,
                                                const properties&);
SPOKE_EXPORT bool is_placeholder(object* accessor) noexcept;

// Called for each new copy. The first also retains the copy's state.
SPOKE_EXPORT void note_accessor_copy(const accessor_slot*) noexcept;
SPOKE_EXPORT void note_local_accessor_copy() noexcept;

}  // namespace spoke::abi
