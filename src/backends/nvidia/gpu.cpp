#include "backends/nvidia/gpu.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "support/ptx_entry.hpp"

namespace spoke::nvidia {

static_assert(sizeof(ptx_frame) + sizeof(void*) <= reserved_parameter_bytes);

std::string driver_version::text() const {
  return fmt::format("CUDA {}.{}", number / 1000, number % 1000 / 10);
}

std::uint32_t driver_version::newest_ptx() const {
  const int major = number / 1000;
  const int minor = number % 1000 / 10;
  // CUDA 12.6 brought no new PTX, so later 12.x releases are one behind.
  const int ptx_minor = major == 12 && minor >= 6 ? minor - 1 : minor;
  return (major - 4) * 10 + std::min(ptx_minor, 9);
}

compile_target target_of(code_format format, std::uint32_t major, std::uint32_t minor,
                         driver_version version, const math_library& math) {
  compile_target target;
  target.format = format;
  target.architecture = fmt::format("sm_{}{}", major, minor);
  target.format_version = version.newest_ptx();
  target.math_library = math.path;
  target.identity = fmt::format("{}; {}", version.text(), math.identity);
  return target;
}

void describe_groups(backend::device_info& info) {
  info.max_group_size = ptx_max_group_size;
  info.max_local_size = {ptx_max_group_size, ptx_max_group_size, ptx_max_group_size};
  info.sub_group_sizes = {ptx_warp_size};
  info.default_sub_group_size = ptx_warp_size;
}

}  // namespace spoke::nvidia
