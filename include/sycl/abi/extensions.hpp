// What DPC++'s extensions ask of the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/commands.hpp>
#include <sycl/abi/devices.hpp>
#include <sycl/abi/object.hpp>

namespace spoke::abi {

// Later commands of the queue wait for this one. It waits for its group's dependencies, and if
// `follows_all`, for all earlier commands of the queue.
SPOKE_EXPORT void set_barrier(command_group*, bool follows_all);

// `task` is called with a `task_state` once the stream has been told to wait for the dependencies.
SPOKE_EXPORT void set_native_command(command_group*, callback task);

// Repeats a copy or a fill on pointers. The pitches count elements.
SPOKE_EXPORT void set_memory_rows(command_group*, const memory_command& first_row, std::size_t rows,
                                  std::size_t to_pitch, std::size_t from_pitch);

// The copy of a device_global that the queue's context keeps on its device. `bytes` is the size of
// the whole object. Throws unless the elements from `first` on lie within its first `value_bytes`.
struct variable_part {
  const void* variable;
  std::size_t bytes;
  std::size_t value_bytes;
  std::size_t element_bytes;
  std::size_t first;
  std::size_t count;
};
SPOKE_EXPORT void* address_on_device(object* queue, const variable_part&);

enum class hardware_fact : std::uint32_t {
  free_memory_bytes,
  memory_clock_mhz,
  memory_bus_bits,
  pci_address  // the domain, the bus and the device, from bits 16, 8 and 0 up
};

// Both throw if the device lacks the aspect for it. A UUID has 16 bytes.
SPOKE_EXPORT std::uint64_t hardware_number(device*, hardware_fact);
SPOKE_EXPORT void get_uuid(device*, unsigned char* bytes);

// For a query that no device answers.
[[noreturn]] SPOKE_EXPORT void refuse_query(device*, std::uint32_t aspect);

}  // namespace spoke::abi
