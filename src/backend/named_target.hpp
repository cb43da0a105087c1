// What it takes to compile for a device that need not be present.
#pragma once

#include <cstdint>

#include "support/compile_request.hpp"

namespace spoke::backend {

struct named_target {
  compile_target target;
  std::uint32_t default_sub_group_size = 0;
  std::uint64_t max_closure_bytes = 0;
};

}  // namespace spoke::backend
