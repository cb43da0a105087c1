// Finds the code for a launch: in memory, else in the disk cache, else from the compiler library.
#pragma once

#include <memory>

#include <sycl/abi/image.hpp>
#include <sycl/abi/launch.hpp>

#include "backend/context.hpp"

namespace spoke::runtime {

class code_store;
class linkage;
class specializer;

struct loaded_kernel {
  std::unique_ptr<backend::kernel> code;
  kernel_properties properties;
  std::shared_ptr<specializer> variants{};  // null if it is never specialised
};

// The kernels of one context on one device. Thread-safe.
class kernel_table {
 public:
  // Without a `store`, code comes from the installed compiler.
  kernel_table(backend::context& context, backend::device& device,
               const code_store* store = nullptr);
  ~kernel_table();

  // The variant that suits `launch`, which is within the device's limits. The result lives as long
  // as the table, even if the kernel's image is unloaded. Allocates nothing once it is in memory.
  const loaded_kernel& find(const abi::kernel& kernel, const abi::launch& launch);
  const loaded_kernel& find(const abi::kernel& kernel, const abi::launch& launch,
                            const linkage& linked);

  // The variant that assumes nothing, for questions about a kernel.
  const loaded_kernel& find_general(const abi::kernel& kernel, const linkage& linked);

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace spoke::runtime
