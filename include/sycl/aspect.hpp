#pragma once

#include <type_traits>

namespace sycl {

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations
};

namespace detail {

// In the order of the enumerators.
inline constexpr const char* aspect_names[] = {"cpu",
                                               "gpu",
                                               "accelerator",
                                               "custom",
                                               "emulated",
                                               "host_debuggable",
                                               "fp16",
                                               "fp64",
                                               "atomic64",
                                               "image",
                                               "online_compiler",
                                               "online_linker",
                                               "queue_profiling",
                                               "usm_device_allocations",
                                               "usm_host_allocations",
                                               "usm_atomic_host_allocations",
                                               "usm_shared_allocations",
                                               "usm_atomic_shared_allocations",
                                               "usm_system_allocations"};
static_assert(std::extent_v<decltype(aspect_names)> ==
              static_cast<unsigned>(aspect::usm_system_allocations) + 1);

}  // namespace detail

// A binary may meet devices of any kind, so nothing is ruled in or out when it is compiled.
template <aspect Aspect>
struct any_device_has : std::true_type {};
template <aspect Aspect>
struct all_devices_have : std::false_type {};

template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

}  // namespace sycl
