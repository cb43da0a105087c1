#include "runtime/sources/opencl_c_features.hpp"

#include <algorithm>

#include "runtime/discovery.hpp"
#include "runtime/sources/source_text.hpp"

namespace spoke::runtime {
namespace {

using backend::device_info;

struct feature {
  std::string_view macro;
  bool device_info::* condition = nullptr;
};

constexpr feature all_features[] = {
    {"cl_khr_byte_addressable_store"},
    {"cl_khr_global_int32_base_atomics"},
    {"cl_khr_global_int32_extended_atomics"},
    {"cl_khr_local_int32_base_atomics"},
    {"cl_khr_local_int32_extended_atomics"},
    {"cl_khr_int64_base_atomics", &device_info::atomic64},
    {"cl_khr_int64_extended_atomics", &device_info::atomic64},
    {"cl_khr_fp16", &device_info::fp16},
    {"cl_khr_fp64", &device_info::fp64},
    {"cl_khr_subgroups"},
    {"cl_khr_subgroup_extended_types"},
    {"cl_khr_subgroup_shuffle"},
    {"cl_khr_subgroup_shuffle_relative"},
    {"cl_ext_float_atomics"},
    {"cl_intel_required_subgroup_size"},
    {"cl_intel_subgroups"},
    {"__opencl_c_atomic_order_acq_rel"},
    {"__opencl_c_atomic_order_seq_cst"},
    {"__opencl_c_atomic_scope_device"},
    {"__opencl_c_atomic_scope_all_devices", &device_info::system_scope},
    {"__opencl_c_ext_fp32_global_atomic_add"},
    {"__opencl_c_ext_fp32_global_atomic_min_max"},
    {"__opencl_c_ext_fp32_local_atomic_add"},
    {"__opencl_c_ext_fp32_local_atomic_min_max"},
    {"__opencl_c_ext_fp64_global_atomic_add", &device_info::fp64},
    {"__opencl_c_ext_fp64_global_atomic_min_max", &device_info::fp64},
    {"__opencl_c_ext_fp64_local_atomic_add", &device_info::fp64},
    {"__opencl_c_ext_fp64_local_atomic_min_max", &device_info::fp64},
    {"__opencl_c_fp64", &device_info::fp64},
    {"__opencl_c_generic_address_space"},
    {"__opencl_c_int64"},
    {"__opencl_c_program_scope_global_variables"},
    {"__opencl_c_subgroups"},
    {"__opencl_c_work_group_collective_functions"}};

bool is_offered(const feature& wanted, const device_info& device) {
  return wanted.condition == nullptr || device.*wanted.condition;
}

bool offers(const device_info& device, std::string_view macro) {
  const auto* found = std::ranges::find(all_features, macro, &feature::macro);
  return found != std::end(all_features) && is_offered(*found, device);
}

constexpr std::uint32_t version(std::uint32_t major, std::uint32_t minor) {
  return major << 22U | minor << 12U;
}

}  // namespace

std::vector<std::string_view> opencl_c_features(const device_info& device) {
  std::vector<std::string_view> macros;
  for (const feature& each : all_features)
    if (is_offered(each, device)) macros.push_back(each.macro);
  return macros;
}

}  // namespace spoke::runtime

namespace spoke::abi {

// Version 2.0 would promise pipes and enqueueing from the device.
bool has_opencl_c_version(device* /*target*/, std::uint32_t wanted) noexcept {
  using runtime::version;
  return wanted == version(1, 0) || wanted == version(1, 1) || wanted == version(1, 2) ||
         wanted == version(3, 0);
}

bool has_opencl_c_feature(device* target, text name) noexcept {
  const std::string_view macro = runtime::view_of(name);
  return macro.starts_with("__") && runtime::offers(target->info, macro);
}

std::uint32_t opencl_c_extension_version(device* target, text name) noexcept {
  const std::string_view macro = runtime::view_of(name);
  return macro.starts_with("cl_") && runtime::offers(target->info, macro) ? runtime::version(1, 0)
                                                                          : 0;
}

}  // namespace spoke::abi
