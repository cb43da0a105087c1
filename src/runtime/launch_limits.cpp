#include "runtime/launch_limits.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <string>

#include <sycl/aspect.hpp>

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

bool has_sub_group_size(const abi::kernel& kernel, const device_info& device) {
  return kernel.required_sub_group_size == 0 ||
         std::ranges::count(device.sub_group_sizes, kernel.required_sub_group_size) != 0;
}

bool has_local_size(const abi::kernel& kernel, const device_info& device) {
  const auto& required = kernel.required_local_size;
  return required[0] == 0 ||
         (product_of(required).value_or(UINT64_MAX) <= device.max_group_size &&
          std::ranges::equal(required, device.max_local_size, std::less_equal()));
}

std::string spell_required_size(const abi::kernel& kernel, const abi::launch& launch) {
  int dimensions = 3;
  while (dimensions > launch.dimensions && kernel.required_local_size[dimensions - 1] == 1)
    --dimensions;
  return spell(kernel.required_local_size, dimensions);
}

void check_requirements(const abi::kernel& kernel, const abi::launch& launch,
                        const device_info& device) {
  if (!has_local_size(kernel, device))
    fail(error_kind::kernel_not_supported,
         "kernel '{}' requires work-groups of {} work-items; on '{}' a group can have at most {}, "
         "within {}. Require a smaller size.",
         kernel.source_name, spell_required_size(kernel, launch), device.name,
         device.max_group_size, spell(device.max_local_size, 3));

  if (!has_sub_group_size(kernel, device)) {
    std::string offered;
    for (const std::uint32_t size : device.sub_group_sizes)
      offered += fmt::format("{}{}", offered.empty() ? "" : ", ", size);
    fail(error_kind::kernel_not_supported,
         "kernel '{}' requires sub-groups of {} work-items; '{}' has sub-groups of {}. Require "
         "one of those sizes, or none.",
         kernel.source_name, kernel.required_sub_group_size, device.name, offered);
  }
}

void check_required_local_size(const abi::kernel& kernel, const abi::launch& launch) {
  const auto& required = kernel.required_local_size;
  if (required[0] != 0 && !std::ranges::equal(required, launch.local_size))
    fail(error_kind::nd_range,
         "kernel '{}' requires a local range of {}, but was launched with {}. Launch it with the "
         "range that its reqd_work_group_size names.",
         kernel.source_name, spell_required_size(kernel, launch),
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

void refuse_aspects(const abi::kernel& kernel, std::uint64_t missing, const device_info& device) {
  const std::size_t first = std::countr_zero(missing);
  const auto& names = sycl::detail::aspect_names;
  const char* cause = "A device_has attribute names it";
  if (first == static_cast<std::size_t>(sycl::aspect::fp64))
    cause = "It comes from device_has or from double, as in a literal without an f";
  else if (first == static_cast<std::size_t>(sycl::aspect::fp16))
    cause = "It comes from device_has or from half";
  else if (first == static_cast<std::size_t>(sycl::aspect::atomic64))
    cause = "It comes from device_has or from 64-bit atomics";
  fail(error_kind::kernel_not_supported,
       "kernel '{}' needs aspect::{}, which '{}' lacks. {}. Do without it, or choose a device "
       "that has the aspect.",
       kernel.source_name, first < std::size(names) ? names[first] : std::to_string(first),
       device.name, cause);
}

bool has_required_sizes(const abi::kernel& kernel, const device_info& device) {
  return has_sub_group_size(kernel, device) && has_local_size(kernel, device);
}

void check_launch(const abi::kernel& kernel, const abi::launch& launch, const device_info& device) {
  check_requirements(kernel, launch, device);
  // Backends round sizes up, and a negative count turned into a size_t should not run for ever.
  if (product_of(launch.global_size).value_or(UINT64_MAX) > INT64_MAX)
    fail(error_kind::nd_range,
         "kernel '{}' was launched over a range of {}; a launch can have at most {} work-items. "
         "Check the range for a negative or overflowed size.",
         kernel.source_name, spell(launch.global_size, launch.dimensions), INT64_MAX);
  if (!has_groups(launch.kind)) return;
  check_required_local_size(kernel, launch);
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
