// PTX that the driver has compiled for one GPU.
#pragma once

#include <string>

#include "backend/stream.hpp"
#include "backends/cuda/device.hpp"

namespace spoke::cuda {

struct kernel final : backend::kernel {
  // The PTX exports `compiled_entry_name`. Throws with the driver's log if it is refused.
  kernel(const device& owner, context_handle context, const std::string& ptx,
         std::string_view source_name, std::uint64_t reserved_local_bytes = 0);

  std::uint64_t private_bytes() const override;

  context_handle context;
  std::string name;
  unique_module module;
  function_handle function = nullptr;
  kernel_variant variant;
  bool may_fail = false;
  bool has_global_atomics = false;
};

}  // namespace spoke::cuda
