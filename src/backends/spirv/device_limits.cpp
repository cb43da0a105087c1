#include "backends/spirv/device_limits.hpp"

#include <algorithm>
#include <bit>

#include <sycl/abi/builtins.hpp>

#include "support/arithmetic.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {
namespace {

// A CPU driver keeps a whole group's private memory on one stack. Larger groups gain nothing, and
// would not fit for kernels that keep many values across a barrier.
constexpr std::uint64_t largest_cpu_group = 2048;

void describe_groups(const driver_limits& reported, backend::device_info& info) {
  const bool is_cpu = info.type == backend::device_type::cpu;
  // A group may run flat along axis 0.
  info.max_group_size =
      std::clamp<std::uint64_t>(std::min(reported.max_group_size, reported.max_local_size[0]), 1,
                                is_cpu ? largest_cpu_group : UINT32_MAX);
  for (int axis = 0; axis < 3; ++axis)
    info.max_local_size[axis] =
        std::clamp<std::uint64_t>(reported.max_local_size[axis], 1, info.max_group_size);

  constexpr std::size_t ballot_bits = 64;
  std::vector<std::uint32_t>& usable = info.sub_group_sizes;
  for (const std::size_t size : reported.sub_group_sizes)
    if (std::has_single_bit(size) && size <= ballot_bits) usable.push_back(size);
  if (usable.empty()) usable.push_back(1);
  std::ranges::sort(usable);
  const auto nearest =
      std::ranges::lower_bound(usable, is_cpu && info.vector_bytes < 64 ? 8U : 16U);
  info.default_sub_group_size = nearest != usable.end() ? *nearest : usable.back();
}

}  // namespace

void describe(const driver_limits& reported, backend::device_info& info, compile_target& target) {
  describe_groups(reported, info);
  info.max_closure_bytes =
      less_or_zero(reported.parameter_bytes, sizeof(spirv_frame) + sizeof(void*)) / 8 * 8;
  constexpr std::uint64_t alignment = abi::builtin_memory_alignment;
  const std::uint64_t reserved =
      spirv_reserved_local_bytes(info.max_group_size, info.sub_group_sizes.front()) + alignment;
  info.local_memory_bytes =
      less_or_zero(reported.local_memory_bytes, reserved) / alignment * alignment;

  target.format = code_format::spirv;
  target.architecture = info.name;
  target.spirv.max_group_size = info.max_group_size;
  info.fp16 = target.spirv.fp16;
  info.fp64 = target.spirv.fp64;
  info.atomic64 = target.spirv.atomic64;
  info.system_scope = target.spirv.system_scope;
}

}  // namespace spoke::spirv
