// The host's part of sycl_ext_oneapi_device_architecture. Spoke tells x86-64 processors and,
// through CUDA, NVIDIA's GPUs. The other names are for programs that compare with them.
#pragma once

#include <cstdint>
#include <cstdlib>

#include <sycl/device.hpp>

namespace sycl::ext::oneapi::experimental {

// clang-format off
enum class architecture : std::uint64_t {
  unknown, x86_64, intel_cpu_spr, intel_cpu_gnr,
  intel_gpu_bdw, intel_gpu_skl, intel_gpu_kbl, intel_gpu_cfl, intel_gpu_apl,
  intel_gpu_glk, intel_gpu_whl, intel_gpu_aml, intel_gpu_cml, intel_gpu_icllp,
  intel_gpu_ehl, intel_gpu_tgllp, intel_gpu_rkl, intel_gpu_adl_s, intel_gpu_adl_p,
  intel_gpu_adl_n, intel_gpu_dg1, intel_gpu_acm_g10, intel_gpu_acm_g11, intel_gpu_acm_g12,
  intel_gpu_pvc, intel_gpu_pvc_vg, intel_gpu_mtl_u, intel_gpu_mtl_h, intel_gpu_arl_h,
  intel_gpu_bmg_g21, intel_gpu_bmg_g31, intel_gpu_lnl_m, intel_gpu_ptl_h, intel_gpu_ptl_u,
  intel_gpu_dg2_g10 = intel_gpu_acm_g10, intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_dg2_g12 = intel_gpu_acm_g12, intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u, intel_gpu_arl_s = intel_gpu_mtl_u,
  // 1000 more than the compute capability
  nvidia_gpu_sm_50 = 1050, nvidia_gpu_sm_52 = 1052, nvidia_gpu_sm_53 = 1053,
  nvidia_gpu_sm_60 = 1060, nvidia_gpu_sm_61 = 1061, nvidia_gpu_sm_62 = 1062,
  nvidia_gpu_sm_70 = 1070, nvidia_gpu_sm_72 = 1072, nvidia_gpu_sm_75 = 1075,
  nvidia_gpu_sm_80 = 1080, nvidia_gpu_sm_86 = 1086, nvidia_gpu_sm_87 = 1087,
  nvidia_gpu_sm_89 = 1089, nvidia_gpu_sm_90 = 1090,
  amd_gpu_gfx906 = 2000, amd_gpu_gfx908, amd_gpu_gfx90a, amd_gpu_gfx942, amd_gpu_gfx1030
};
// clang-format on

namespace info::device {

struct architecture {
  using return_type = experimental::architecture;
  static return_type get(sycl::detail::abi::device* state) {
    const auto asked = sycl::detail::internals::make<sycl::device>(state);
    if (asked.is_cpu()) return return_type::x86_64;
    if (asked.get_backend() != backend::cuda) return return_type::unknown;
    char* point = nullptr;  // the version is the compute capability, as in "9.0"
    const auto major = std::strtoul(sycl::info::device::version::get(state), &point, 10);
    return static_cast<return_type>(1000 + major * 10 + std::strtoul(point + 1, nullptr, 10));
  }
};

}  // namespace info::device
}  // namespace sycl::ext::oneapi::experimental

inline bool sycl::device::ext_oneapi_architecture_is(
    ext::oneapi::experimental::architecture which) const {
  return get_info<ext::oneapi::experimental::info::device::architecture>() == which;
}
