// Turns copies, fills and hints into work for a stream.
#pragma once

#include <sycl/abi/commands.hpp>

#include "runtime/device_work.hpp"

namespace spoke::runtime {

void check_memory_command(const abi::memory_command& command);

// The addresses are where the storage of each side starts, if that side is an accessor.
device_work work_for(const abi::memory_command& command, std::byte* to_storage = nullptr,
                     std::byte* from_storage = nullptr);

// The pitches count elements.
struct row_steps {
  std::size_t rows;
  std::size_t to_pitch;
  std::size_t from_pitch;
};

// For a copy or a fill on pointers, which it also checks.
device_work work_for_rows(abi::memory_command first_row, const row_steps& steps);

}  // namespace spoke::runtime
