// Platforms, devices and contexts.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/object.hpp>

namespace spoke::abi {

// Both live until the process ends.
struct platform;
struct device;

enum class text_fact : std::uint32_t {
  name,
  vendor,
  version,
  driver_version,
  backend_version,
  extensions,  // with spaces between them
  profile
};

// A set of enumerators has a bit for each. Enumerators have the values of SYCL's enumerations.
enum class number_fact : std::uint32_t {
  type,
  aspects,
  vendor_id,
  compute_units,
  clock_mhz,
  vector_bytes,
  max_group_size,
  max_local_size_0,  // by axis
  max_local_size_1,
  max_local_size_2,
  max_sub_groups,
  sub_group_sizes,  // powers of two, added up
  max_closure_bytes,
  global_memory_bytes,
  max_allocation_bytes,
  base_alignment_bits,
  local_memory_type,
  local_memory_bytes,
  cache_type,
  cache_bytes,
  cache_line_bytes,
  error_correction,
  uses_host_memory,
  half_config,
  single_config,
  double_config,
  memory_orders,
  memory_scopes,
  timer_nanoseconds,
  preference,  // the default selector's score
  atomic_scopes,
  max_groups,
  max_read_images,
  max_write_images,
  max_samplers,
  max_image_2d_size,
  max_image_3d_size,
  max_image_buffer_size,
  printf_buffer_bytes,
  execution_capabilities,
  prefers_user_sync,
  max_sub_devices,
  partition_properties,
  affinity_domains,
  partitioned_by,
  partitioned_along
};

// Those that ONEAPI_DEVICE_SELECTOR leaves.
SPOKE_EXPORT list<platform*> platforms();
SPOKE_EXPORT list<device*> devices_of_platform(platform*) noexcept;
SPOKE_EXPORT platform* platform_of(device*) noexcept;
SPOKE_EXPORT std::uint32_t backend_of(platform*) noexcept;

// A fact that does not apply, or that the runtime is too old to know, is empty or 0.
SPOKE_EXPORT const char* platform_text(platform*, text_fact) noexcept;
SPOKE_EXPORT const char* device_text(device*, text_fact) noexcept;
SPOKE_EXPORT std::uint64_t device_number(device*, number_fact) noexcept;

// Null for a root device.
SPOKE_EXPORT device* parent_of(device*) noexcept;

// The same request gives the same sub-devices each time. `domain` is a partition_affinity_domain.
SPOKE_EXPORT list<device*> partition_equally(device*, std::size_t compute_units);
SPOKE_EXPORT list<device*> partition_by_counts(device*, list<std::size_t> compute_units);
SPOKE_EXPORT list<device*> partition_by_affinity(device*, std::uint32_t domain);

// The first device with the highest score. Throws if all scores are negative.
SPOKE_EXPORT device* select_device(int (*score)(const void* selector, device*),
                                   const void* selector);

// Scores for the standard selectors: the device's preference, or -1. Called from within
// select_device, they let its error say what was asked for. The second throws on a malformed
// filter, even if the device is null.
SPOKE_EXPORT int score_by_aspects(device*, list<std::uint32_t> required,
                                  list<std::uint32_t> denied);
SPOKE_EXPORT int score_by_filter(device*, const char* filter);

// `on_errors` is called with a list<std::exception_ptr>.
SPOKE_EXPORT object* create_context(list<device*>, callback on_errors, const properties&);
SPOKE_EXPORT object* default_context(platform*);
SPOKE_EXPORT list<device*> devices_of_context(object* context) noexcept;

}  // namespace spoke::abi
