#include "runtime/backends.hpp"

#include "backends/cpu/discover.hpp"
#include "backends/cuda/discover.hpp"
#include "backends/level_zero/platform.hpp"
#include "backends/opencl/platform.hpp"

namespace spoke::runtime {

std::vector<known_backend> known_backends() {
  using backend::device_type;
  const backend::driver cuda{"", "libcuda.so.1", cuda::discover};
  const backend::driver level_zero{"", "libze_loader.so.1", level_zero::discover};
  const backend::driver cpu{"", "", [](auto&) { return cpu::discover(); }};
  return {{sycl::backend::cuda, device_type::gpu, {cuda}},
          {sycl::backend::level_zero, device_type::gpu, {level_zero}},
          {sycl::backend::native_cpu, device_type::cpu, {cpu}},
          {sycl::backend::opencl, std::nullopt, opencl::icd::find_drivers(opencl::make_platform)}};
}

std::optional<backend::named_target> target_named(const std::string& name) {
  if (auto found = cpu::target_named(name)) return found;
  return cuda::target_named(name);
}

}  // namespace spoke::runtime
