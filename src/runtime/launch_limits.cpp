#include "runtime/launch_limits.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "support/cpu_entry.hpp"
#include "support/error.hpp"

namespace spoke::runtime {
namespace {

using backend::device_info;

// As the user wrote it, with the last dimension last.
template <typename Sizes>
std::string spell(const Sizes& by_axis, int dimensions) {
  std::string text;
  for (int axis = dimensions - 1; axis >= 0; --axis)
    text += fmt::format("{}{}", by_axis[axis], axis > 0 ? " x " : "");
  return text;
}

template <typename Size>
std::optional<std::uint64_t> product_of(const Size (&sizes)[3]) {
  std::uint64_t product = sizes[0];
  if (__builtin_mul_overflow(product, sizes[1], &product) ||
      __builtin_mul_overflow(product, sizes[2], &product))
    return std::nullopt;
  return product;
}

void check_requirements(const abi::kernel& kernel, const device_info& device) {
  if (kernel.closure_size > device.max_closure_bytes)
    fail(error_kind::kernel_argument,
         "kernel '{}' captures {} bytes; on '{}' it can capture at most {}. Put large values in "
         "USM or a buffer.",
         kernel.source_name, kernel.closure_size, device.name, device.max_closure_bytes);

  if (kernel.required_sub_group_size != 0 &&
      std::ranges::count(device.sub_group_sizes, kernel.required_sub_group_size) == 0) {
    std::string offered;
    for (const std::uint32_t size : device.sub_group_sizes)
      offered += fmt::format("{}{}", offered.empty() ? "" : ", ", size);
    fail(error_kind::kernel_not_supported,
         "kernel '{}' requires sub-groups of {} work-items; '{}' has sub-groups of {}. Require "
         "one of those sizes, or none.",
         kernel.source_name, kernel.required_sub_group_size, device.name, offered);
  }
}

void check_required_local_size(const abi::kernel& kernel, const abi::launch& launch,
                               const device_info& device) {
  const auto& required = kernel.required_local_size;
  if (required[0] == 0) return;
  int dimensions = 3;
  while (dimensions > launch.dimensions && required[dimensions - 1] == 1) --dimensions;
  if (product_of(required).value_or(UINT64_MAX) > device.max_group_size)
    fail(error_kind::kernel_not_supported,
         "kernel '{}' requires work-groups of {} work-items; on '{}' a group can have at most {}. "
         "Require a smaller size.",
         kernel.source_name, spell(required, dimensions), device.name, device.max_group_size);
  if (!std::ranges::equal(required, launch.local_size))
    fail(error_kind::nd_range,
         "kernel '{}' requires a local range of {}, but was launched with {}. Launch it with the "
         "range that its reqd_work_group_size names.",
         kernel.source_name, spell(required, dimensions),
         spell(launch.local_size, launch.dimensions));
}

void check_groups(const abi::kernel& kernel, const abi::launch& launch, const device_info& device) {
  const auto local = [&] { return spell(launch.local_size, launch.dimensions); };
  const std::optional<std::uint64_t> items = product_of(launch.local_size);
  if (items == 0U)
    fail(error_kind::nd_range,
         "kernel '{}' was launched with a local range of {}; each dimension must be at least 1.",
         kernel.source_name, local());
  if (!items || *items > device.max_group_size)
    fail(error_kind::nd_range,
         "kernel '{}' was launched with {} work-items per group{}; on '{}' it can have at most {}. "
         "Use a smaller local range, or launch over a sycl::range and let Spoke choose.",
         kernel.source_name, items ? std::to_string(*items) : "2^64 or more",
         launch.dimensions > 1 ? " (" + local() + ")" : "", device.name, device.max_group_size);

  for (int axis = 0; axis < launch.dimensions; ++axis) {
    const int dimension = launch.dimensions - 1 - axis;
    if (launch.local_size[axis] > device.max_local_size[axis])
      fail(error_kind::nd_range,
           "kernel '{}' was launched with a local range of {}; on '{}' dimension {} can be at "
           "most {}. Move work-items to a later dimension.",
           kernel.source_name, local(), device.name, dimension, device.max_local_size[axis]);
    if (launch.global_size[axis] % launch.local_size[axis] != 0)
      fail(error_kind::nd_range,
           "kernel '{}' was launched with a global range of {}, which its local range of {} does "
           "not divide in dimension {}. Round the global range up to a multiple of the local one.",
           kernel.source_name, spell(launch.global_size, launch.dimensions), local(), dimension);
  }
}

}  // namespace

void check_launch(const abi::kernel& kernel, const abi::launch& launch, const device_info& device) {
  check_requirements(kernel, device);
  // Backends round sizes up, and a negative count turned into a size_t should not run for ever.
  if (product_of(launch.global_size).value_or(UINT64_MAX) > INT64_MAX)
    fail(error_kind::nd_range,
         "kernel '{}' was launched over a range of {}; a launch can have at most {} work-items. "
         "Check the range for a negative or overflowed size.",
         kernel.source_name, spell(launch.global_size, launch.dimensions), INT64_MAX);
  if (!has_groups(launch.kind)) return;
  check_required_local_size(kernel, launch, device);
  check_groups(kernel, launch, device);
  check_local_memory(kernel, launch, device, 0);
}

void check_driver_limit(const abi::kernel& kernel, const abi::launch& launch,
                        const device_info& device, std::uint64_t limit) {
  const std::uint64_t items = launch.local_size[0] * launch.local_size[1] * launch.local_size[2];
  if (!has_groups(launch.kind) || items <= limit) return;
  fail(error_kind::nd_range,
       "kernel '{}' was launched with {} work-items per group; the driver of '{}' runs at most {} "
       "for this kernel, though {} for others. Use a smaller local range, or less private memory.",
       kernel.source_name, items, device.name, limit, device.max_group_size);
}

void check_local_memory(const abi::kernel& kernel, const abi::launch& launch,
                        const device_info& device, std::uint64_t reserved) {
  const std::uint64_t limit = device.local_memory_bytes;
  if (reserved <= limit && launch.local_memory_bytes <= limit - reserved) return;
  fail(error_kind::memory_allocation,
       "kernel '{}' was launched with {}{} bytes of local memory{}; on '{}' a work-group can have "
       "at most {}. Use smaller local accessors.",
       kernel.source_name, launch.local_memory_bytes == SIZE_MAX ? "more than " : "",
       launch.local_memory_bytes,
       reserved != 0 ? fmt::format(" and needs {} more for its own variables", reserved) : "",
       device.name, limit);
}

void check_private_memory(const abi::kernel& kernel, const abi::launch& launch,
                          const device_info& device, const kernel_properties& compiled) {
  const auto& local = launch.local_size;
  const std::uint64_t bytes =
      cpu_workspace_bytes(compiled, has_groups(launch.kind) ? local[0] * local[1] * local[2] : 1);
  if (bytes <= device.max_allocation_bytes) return;
  fail(error_kind::memory_allocation,
       "kernel '{}' needs {} bytes for the private variables of work-items that run together; "
       "'{}' can allocate at most {}. Use smaller work-groups or arrays.",
       kernel.source_name, bytes, device.name, device.max_allocation_bytes);
}

}  // namespace spoke::runtime
