#include "runtime/backends.hpp"

#include "backends/cpu/discover.hpp"
#include "backends/cuda/discover.hpp"

namespace spoke::runtime {

std::vector<known_backend> known_backends() {
  using backend::device_type;
  return {{sycl::backend::cuda,
           device_type::gpu,
           {{"", "libcuda.so.1", [](auto&) { return cuda::discover(); }}}},
          {sycl::backend::native_cpu, device_type::cpu, {{"", "", [](auto&) {
                                                            return cpu::discover();
                                                          }}}}};
}

}  // namespace spoke::runtime
