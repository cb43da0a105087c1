#pragma once

#include "compiler/jit/kernel_module.hpp"

namespace spoke::cpu {

// Needs:  what `prepare_kernel` leaves.
// Leaves: parts of the workspace in place of a hierarchical kernel's variables.
void place_group_variables(kernel_module& kernel);

}  // namespace spoke::cpu
