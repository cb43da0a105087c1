// Answers get_info from what the backends report.
#include <algorithm>
#include <numeric>
#include <set>

#include <sycl/info.hpp>

#include "runtime/buffer.hpp"
#include "runtime/discovery.hpp"
#include "runtime/hardware_facts.hpp"
#include "runtime/image_limits.hpp"
#include "runtime/sub_devices.hpp"
#include "support/error.hpp"
#include "support/fork.hpp"
#include "support/text.hpp"

namespace spoke::abi {
namespace {

using backend::device_info;
using backend::device_type;

template <typename... Enums>
constexpr std::uint64_t set_of(Enums... members) {
  return ((std::uint64_t{1} << static_cast<int>(members)) | ...);
}

template <typename Enum>
constexpr std::uint64_t value_of(Enum member) {
  return static_cast<std::uint64_t>(member);
}

struct type_facts {
  sycl::info::device_type type;
  sycl::aspect aspect;
  int preference;
};

type_facts facts_of_type(device_type type) {
  if (type == device_type::gpu) return {sycl::info::device_type::gpu, sycl::aspect::gpu, 500};
  if (type == device_type::cpu) return {sycl::info::device_type::cpu, sycl::aspect::cpu, 300};
  return {sycl::info::device_type::accelerator, sycl::aspect::accelerator, 100};
}

template <typename... Enums>
constexpr std::uint64_t set_if(bool condition, Enums... members) {
  return condition ? set_of(members...) : 0;
}

bool is_of(const device& which, sycl::backend backend) {
  return which.owner.backend_id == value_of(backend);
}

std::uint64_t aspects_of(const device& which) {
  using enum sycl::aspect;
  const device_info& info = which.info;
  return set_of(facts_of_type(info.type).aspect, image, online_compiler, online_linker,
                queue_profiling, usm_device_allocations) |
         set_if(is_of(which, sycl::backend::native_cpu), host_debuggable) |
         set_if(info.fp16, fp16) | set_if(info.fp64, fp64) | set_if(info.atomic64, atomic64) |
         set_if(info.host_allocations, usm_host_allocations) |
         set_if(info.shared_allocations, usm_shared_allocations) |
         set_if(info.atomic_host_allocations, usm_atomic_host_allocations) |
         set_if(info.atomic_shared_allocations, usm_atomic_shared_allocations) |
         set_if(info.uses_host_memory, usm_system_allocations) | runtime::extension_aspects(which);
}

std::uint64_t image_limit(const device& which, std::uint64_t limit) {
  return (aspects_of(which) & set_of(sycl::aspect::image)) != 0 ? limit : 0;
}

// Older programs ask for these by OpenCL's names, on any backend.
std::string extensions_of(const device_info& info) {
  if (!info.extensions.empty()) return info.extensions;
  return fmt::format(
      "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
      "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
      "cl_khr_local_int32_extended_atomics{}{}{}",
      info.atomic64 ? " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics" : "",
      info.fp16 ? " cl_khr_fp16" : "", info.fp64 ? " cl_khr_fp64" : "");
}

std::string extensions_of_all(const std::vector<device*>& devices) {
  std::string common;
  const std::string first = extensions_of(devices.front()->info);
  for (const std::string_view name : split_and_trim(first, " ")) {
    const auto has_it = [&](const device* each) {
      return std::ranges::count(split_and_trim(extensions_of(each->info), " "), name) != 0;
    };
    if (std::ranges::all_of(devices, has_it)) common += fmt::format("{} ", name);
  }
  return common;
}

// Keeps one copy of each text until the process ends.
const char* keep(std::string text) {
  struct texts {
    fork_safe_mutex mutex;
    std::set<std::string> kept;
  };
  static texts& all = *new texts;
  const std::lock_guard lock(all.mutex);
  return all.kept.insert(std::move(text)).first->c_str();
}

using enum sycl::info::fp_config;
constexpr std::uint64_t ieee_config = set_of(denorm, inf_nan, round_to_nearest, fma);

}  // namespace

const char* platform_text(platform* which, text_fact fact) noexcept {
  const backend::platform_info& info = which->native->info();
  switch (fact) {
    case text_fact::name:
      return info.name.c_str();
    case text_fact::vendor:
      return info.vendor.c_str();
    case text_fact::version:
      return info.version.c_str();
    case text_fact::extensions:
      return keep(extensions_of_all(which->devices));
    case text_fact::profile:
      return device_text(which->devices.front(), fact);
    default:
      return "";
  }
}

const char* device_text(device* which, text_fact fact) noexcept {
  switch (fact) {
    case text_fact::name:
      return which->info.name.c_str();
    case text_fact::vendor:
      return which->info.vendor.c_str();
    case text_fact::version:
    case text_fact::backend_version:
      return which->info.version.c_str();
    case text_fact::extensions:
      return keep(extensions_of(which->info));
    case text_fact::profile:
      return which->info.profile.empty() ? "FULL_PROFILE" : which->info.profile.c_str();
    case text_fact::driver_version:
      return which->info.driver_version.c_str();
  }
  return "";
}

std::uint64_t device_number(device* which, number_fact fact) noexcept {
  const device_info& info = which->info;
  switch (fact) {
    case number_fact::type:
      return value_of(facts_of_type(info.type).type);
    case number_fact::preference:
      return facts_of_type(info.type).preference + which->advantage;
    case number_fact::aspects:
      return aspects_of(*which);
    case number_fact::vendor_id:
      return info.vendor_id;
    case number_fact::compute_units:
      return info.compute_units;
    case number_fact::clock_mhz:
      return info.clock_mhz;
    case number_fact::vector_bytes:
      return info.vector_bytes;
    case number_fact::max_group_size:
      return info.max_group_size;
    case number_fact::max_local_size_0:
    case number_fact::max_local_size_1:
    case number_fact::max_local_size_2:
      return info.max_local_size[value_of(fact) - value_of(number_fact::max_local_size_0)];
    case number_fact::max_sub_groups:
      return info.max_group_size / std::ranges::min(info.sub_group_sizes);
    case number_fact::sub_group_sizes:
      return std::reduce(info.sub_group_sizes.begin(), info.sub_group_sizes.end());
    case number_fact::max_closure_bytes:
      return info.max_closure_bytes;
    case number_fact::global_memory_bytes:
      return info.global_memory_bytes;
    case number_fact::max_allocation_bytes:
      return info.max_allocation_bytes;
    case number_fact::base_alignment_bits:
      return 8 * runtime::sub_buffer_alignment;
    case number_fact::local_memory_type:
      return value_of(info.type == device_type::cpu ? sycl::info::local_mem_type::global
                                                    : sycl::info::local_mem_type::local);
    case number_fact::local_memory_bytes:
      return info.local_memory_bytes;
    case number_fact::cache_type:
      return value_of(info.cache_bytes == 0 ? sycl::info::global_mem_cache_type::none
                                            : sycl::info::global_mem_cache_type::read_write);
    case number_fact::cache_bytes:
      return info.cache_bytes;
    case number_fact::cache_line_bytes:
      return info.cache_line_bytes;
    case number_fact::error_correction:
      return info.error_correction;
    case number_fact::uses_host_memory:
      return info.uses_host_memory;
    case number_fact::half_config:
      return info.fp16 ? ieee_config : 0;
    case number_fact::double_config:
      return info.fp64 ? ieee_config | set_of(round_to_zero, round_to_inf) : 0;
    case number_fact::single_config:
      return set_of(inf_nan, round_to_nearest, fma) | set_if(info.float_denormals, denorm) |
             set_if(info.rounds_float_division, correctly_rounded_divide_sqrt);
    case number_fact::memory_orders: {
      using enum sycl::memory_order;
      return set_of(relaxed, acquire, release, acq_rel, seq_cst);
    }
    case number_fact::memory_scopes: {
      using enum sycl::memory_scope;
      return set_of(work_item, sub_group, work_group, device) | set_if(info.system_scope, system);
    }
    case number_fact::timer_nanoseconds:
      return info.timer_nanoseconds;
    case number_fact::atomic_scopes:
      return device_number(which, number_fact::memory_scopes) &
             ~set_of(sycl::memory_scope::work_item);
    case number_fact::max_groups:
      return INT64_MAX / info.max_group_size;  // a launch has fewer than 2^63 work-items
    case number_fact::max_read_images:
      return image_limit(*which, runtime::image_limits::read_images);
    case number_fact::max_write_images:
      return image_limit(*which, runtime::image_limits::write_images);
    case number_fact::max_samplers:
      return image_limit(*which, runtime::image_limits::samplers);
    case number_fact::max_image_2d_size:
      return image_limit(*which, runtime::image_limits::size_2d);
    case number_fact::max_image_3d_size:
      return image_limit(*which, runtime::image_limits::size_3d);
    case number_fact::max_image_buffer_size:
      return image_limit(*which, runtime::image_limits::buffer_size);
    case number_fact::printf_buffer_bytes:
      return 1U << 20U;  // the least that OpenCL's full profile and CUDA provide
    case number_fact::execution_capabilities: {
      using enum sycl::info::execution_capability;
      return set_of(exec_kernel) | set_if(info.runs_native_kernels, exec_native_kernel);
    }
    case number_fact::prefers_user_sync:
      return info.prefers_user_sync;
    case number_fact::max_sub_devices:
    case number_fact::partition_properties:
    case number_fact::affinity_domains:
    case number_fact::partitioned_by:
    case number_fact::partitioned_along:
      return runtime::partition_fact(*which, fact);
  }
  return 0;
}

}  // namespace spoke::abi
