// What Level Zero says of a module's kernels and OpenCL does not, read from the SPIR-V itself.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::ze_test {

enum class parameter_kind : std::uint8_t { value, pointer, local };

struct entry_point {
  std::string name;
  std::vector<parameter_kind> parameters;
  std::array<std::uint32_t, 3> required_group_size{};
  std::uint32_t required_sub_group_size = 0;
};

struct spirv_summary {
  std::vector<entry_point> kernels;
  bool uses_fp64 = false;
};

// Nothing if it is not SPIR-V.
std::optional<spirv_summary> summarize(std::string_view code);

}  // namespace spoke::ze_test
