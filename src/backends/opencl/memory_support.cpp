#include "backends/opencl/memory_support.hpp"

#include <algorithm>

#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::opencl {
namespace {

constexpr cl_bitfield usm_access = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
constexpr cl_bitfield usm_concurrent_atomics =
    CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;

memory_source best_allowed() {
  const std::string typed = text_setting("SPOKE_OPENCL_MEMORY").value_or("usm");
  std::string word = lower_case(unquote(typed));
  std::ranges::replace(word, '-', '_');
  if (word == "usm") return memory_source::usm;
  if (word == "svm") return memory_source::fine_svm;
  if (word == "coarse_svm") return memory_source::coarse_svm;
  throw backend::unavailable(backend::outcome::unusable,
                             fmt::format("SPOKE_OPENCL_MEMORY is '{}'", typed),
                             "Set it to usm, svm or coarse_svm, or unset it.");
}

}  // namespace

memory_source choose_memory(const device_query& query, bool is_nvidia) {
  const memory_source best = best_allowed();
  if (best == memory_source::usm && query.has_extension("cl_intel_unified_shared_memory") &&
      query.has_bits(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, usm_access))
    return memory_source::usm;
  if (best <= memory_source::fine_svm &&
      query.has_bits(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
    return memory_source::fine_svm;
  if (query.has_bits(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
    return is_nvidia && query.has_extension("cl_nv_create_buffer") ? memory_source::nvidia
                                                                   : memory_source::coarse_svm;
  throw backend::unavailable(
      backend::outcome::unusable,
      best == memory_source::usm
          ? "it has neither cl_intel_unified_shared_memory nor shared virtual memory (SVM), so "
            "its kernels cannot use pointers"
          : "it has no shared virtual memory (SVM), which SPOKE_OPENCL_MEMORY asks for",
      best == memory_source::usm ? "Update the driver to one that has either."
                                 : "Unset SPOKE_OPENCL_MEMORY.");
}

void describe_memory(const device_query& query, memory_source source, backend::device_info& info) {
  const bool is_cpu = info.type == backend::device_type::cpu;
  if (source == memory_source::usm) {
    constexpr cl_device_info host = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL;
    constexpr cl_device_info shared = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL;
    info.host_allocations = query.has_bits(host, usm_access);
    info.shared_allocations = query.has_bits(shared, usm_access);
    info.atomic_host_allocations = query.has_bits(host, usm_concurrent_atomics);
    info.atomic_shared_allocations = query.has_bits(shared, usm_concurrent_atomics);
    info.uses_host_memory =
        is_cpu && query.has_bits(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, usm_access);
    return;
  }
  info.host_allocations = info.shared_allocations = source != memory_source::coarse_svm;
  info.atomic_host_allocations = info.atomic_shared_allocations =
      source == memory_source::fine_svm &&
      query.has_bits(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_ATOMICS);
}

}  // namespace spoke::opencl
