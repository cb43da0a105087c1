// The descriptors that get_info takes for platforms and devices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sycl/detail/descriptors.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

namespace sycl {

class device;
class kernel_id;
class platform;

namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type { none, local, global };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };

}  // namespace info

namespace info::platform {

struct name : detail::text_info<detail::abi::text_fact::name> {};
struct vendor : detail::text_info<detail::abi::text_fact::vendor> {};
struct version : detail::text_info<detail::abi::text_fact::version>,
                 detail::backend_descriptor<backend::opencl> {};
struct profile : detail::text_info<detail::abi::text_fact::profile> {};
struct extensions : detail::extensions_info {};

}  // namespace info::platform

namespace info::device {

#define SPOKE_TEXT(name) \
  struct name : detail::text_info<detail::abi::text_fact::name> {}
#define SPOKE_NUMBER(name, T, source) \
  struct name : detail::number_info<T, detail::fact::source> {}
#define SPOKE_SET(name, T, source) \
  struct name : detail::set_info<T, detail::fact::source> {}
#define SPOKE_FIXED(name, ...) \
  struct name : detail::fixed_info<__VA_ARGS__> {}
#define SPOKE_VECTOR_WIDTHS(type, ...)                                              \
  struct preferred_vector_width_##type : detail::vector_width_info<__VA_ARGS__> {}; \
  struct native_vector_width_##type : detail::vector_width_info<__VA_ARGS__> {}

SPOKE_TEXT(name);
SPOKE_TEXT(vendor);
SPOKE_TEXT(driver_version);
SPOKE_TEXT(backend_version);

SPOKE_NUMBER(device_type, info::device_type, type);
SPOKE_NUMBER(vendor_id, std::uint32_t, vendor_id);
SPOKE_NUMBER(max_compute_units, std::uint32_t, compute_units);
SPOKE_NUMBER(max_work_group_size, std::size_t, max_group_size);
SPOKE_NUMBER(max_num_sub_groups, std::uint32_t, max_sub_groups);
SPOKE_NUMBER(max_clock_frequency, std::uint32_t, clock_mhz);
SPOKE_NUMBER(max_mem_alloc_size, std::uint64_t, max_allocation_bytes);
SPOKE_NUMBER(max_parameter_size, std::size_t, max_closure_bytes);
SPOKE_NUMBER(mem_base_addr_align, std::uint32_t, base_alignment_bits);
SPOKE_NUMBER(global_mem_cache_type, info::global_mem_cache_type, cache_type);
SPOKE_NUMBER(global_mem_cache_line_size, std::uint32_t, cache_line_bytes);
SPOKE_NUMBER(global_mem_cache_size, std::uint64_t, cache_bytes);
SPOKE_NUMBER(global_mem_size, std::uint64_t, global_memory_bytes);
SPOKE_NUMBER(max_constant_buffer_size, std::uint64_t, max_allocation_bytes);
SPOKE_NUMBER(local_mem_type, info::local_mem_type, local_memory_type);
SPOKE_NUMBER(local_mem_size, std::uint64_t, local_memory_bytes);
SPOKE_NUMBER(error_correction_support, bool, error_correction);
SPOKE_NUMBER(host_unified_memory, bool, uses_host_memory);
SPOKE_NUMBER(profiling_timer_resolution, std::size_t, timer_nanoseconds);
SPOKE_NUMBER(printf_buffer_size, std::size_t, printf_buffer_bytes);

SPOKE_NUMBER(max_read_image_args, std::uint32_t, max_read_images);
SPOKE_NUMBER(max_write_image_args, std::uint32_t, max_write_images);
SPOKE_NUMBER(max_samplers, std::uint32_t, max_samplers);
SPOKE_NUMBER(image2d_max_width, std::size_t, max_image_2d_size);
SPOKE_NUMBER(image2d_max_height, std::size_t, max_image_2d_size);
SPOKE_NUMBER(image3d_max_width, std::size_t, max_image_3d_size);
SPOKE_NUMBER(image3d_max_height, std::size_t, max_image_3d_size);
SPOKE_NUMBER(image3d_max_depth, std::size_t, max_image_3d_size);
SPOKE_NUMBER(image_max_buffer_size, std::size_t, max_image_buffer_size);

SPOKE_NUMBER(partition_max_sub_devices, std::uint32_t, max_sub_devices);
SPOKE_NUMBER(partition_type_property, partition_property, partitioned_by);
SPOKE_NUMBER(partition_type_affinity_domain, partition_affinity_domain, partitioned_along);
SPOKE_SET(partition_properties, partition_property, partition_properties);
SPOKE_SET(partition_affinity_domains, partition_affinity_domain, affinity_domains);

SPOKE_SET(aspects, aspect, aspects);
SPOKE_SET(half_fp_config, fp_config, half_config);
SPOKE_SET(single_fp_config, fp_config, single_config);
SPOKE_SET(double_fp_config, fp_config, double_config);
SPOKE_SET(atomic_memory_order_capabilities, memory_order, memory_orders);
SPOKE_SET(atomic_fence_order_capabilities, memory_order, memory_orders);
SPOKE_SET(atomic_memory_scope_capabilities, memory_scope, atomic_scopes);
SPOKE_SET(atomic_fence_scope_capabilities, memory_scope, memory_scopes);

SPOKE_VECTOR_WIDTHS(char, 1);
SPOKE_VECTOR_WIDTHS(short, 2);
SPOKE_VECTOR_WIDTHS(int, 4);
SPOKE_VECTOR_WIDTHS(long, 8);
SPOKE_VECTOR_WIDTHS(long_long, 8);
SPOKE_VECTOR_WIDTHS(half, 2, aspect::fp16);
SPOKE_VECTOR_WIDTHS(float, 4);
SPOKE_VECTOR_WIDTHS(double, 8, aspect::fp64);

SPOKE_FIXED(max_work_item_dimensions, std::uint32_t, 3);
SPOKE_FIXED(address_bits, std::uint32_t, 64);
SPOKE_FIXED(max_constant_args, std::uint32_t, 64);
SPOKE_FIXED(is_endian_little, bool, true);
SPOKE_FIXED(is_available, bool, true);
SPOKE_FIXED(built_in_kernels, std::vector<std::string>);
SPOKE_FIXED(sub_group_independent_forward_progress, bool, false);
SPOKE_FIXED(image_max_array_size, std::size_t);  // SYCL 2020 has no arrays of images

#undef SPOKE_TEXT
#undef SPOKE_NUMBER
#undef SPOKE_SET
#undef SPOKE_FIXED
#undef SPOKE_VECTOR_WIDTHS

struct version : detail::text_info<detail::abi::text_fact::version>,
                 detail::backend_descriptor<backend::opencl> {};
struct extensions : detail::extensions_info {};
struct profile : detail::opencl_info<detail::text_info<detail::abi::text_fact::profile>> {};
struct preferred_interop_user_sync
    : detail::opencl_info<detail::number_info<bool, detail::fact::prefers_user_sync>> {};
struct execution_capabilities
    : detail::opencl_info<
          detail::set_info<execution_capability, detail::fact::execution_capabilities>> {};
struct image_support : detail::aspect_info<aspect::image> {};
struct is_compiler_available : detail::aspect_info<aspect::online_compiler> {};
struct is_linker_available : detail::aspect_info<aspect::online_linker> {};
struct queue_profiling : detail::aspect_info<aspect::queue_profiling> {};
struct sub_group_sizes : detail::powers_of_two_info<std::size_t, detail::fact::sub_group_sizes> {};

// The template parameter puts off the need for all of kernel_id.
struct built_in_kernel_ids {
  using return_type = std::vector<kernel_id>;
  template <typename List = return_type>
  static List get(detail::abi::device*) {
    return {};
  }
};

template <int Dimensions = 3>
struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type get(detail::abi::device* device) {
    using detail::fact;
    constexpr fact axes[] = {fact::max_local_size_0, fact::max_local_size_1,
                             fact::max_local_size_2};
    return_type sizes;
    for (int i = 0; i < Dimensions; ++i)
      sizes[i] = detail::abi::device_number(device, axes[Dimensions - 1 - i]);
    return sizes;
  }
};

struct platform {
  using return_type = sycl::platform;
  static detail::abi::platform* get(detail::abi::device* device) {
    return detail::abi::platform_of(device);
  }
};

struct parent_device {
  using return_type = sycl::device;
  static detail::abi::device* get(detail::abi::device* device) {
    if (detail::abi::device* parent = detail::abi::parent_of(device)) return parent;
    throw exception(errc::invalid, "this device is not a sub-device, so it has no parent.");
  }
};

}  // namespace info::device
}  // namespace sycl
