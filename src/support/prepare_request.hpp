// What spoke-aot asks of the runtime, from inside the program whose kernels it compiles.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace spoke {

// A program's prepared code is in a file of the program's name with this added.
inline constexpr const char* prepared_file_suffix = ".kernels";

struct prepare_request {
  std::string output;
  std::vector<std::string> targets;
  // Besides the code for any size. By axis, with 0 on the axes that a size does not have.
  std::vector<std::array<std::uint32_t, 3>> group_sizes;
};

}  // namespace spoke

// Compiles the kernels of all loaded binaries. `report` gets what was done, or why it failed.
extern "C" __attribute__((visibility("default"))) bool __spoke_prepare_kernels(
    const spoke::prepare_request& request, std::string& report) noexcept;
