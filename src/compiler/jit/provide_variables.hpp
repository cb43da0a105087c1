// The steps of `prepare_kernel` that give memory to the variables of DPC++'s extensions.
#pragma once

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

// Comes before `inline_calls`, so that a function has one variable however often it is called, as
// in CUDA. Only a function that is always inlined has one for each call.
// Leaves: a global in `group_space` in place of each `group_variable`.
void provide_group_variables(kernel_module& kernel);

// Needs:  `entry` alone.
// Leaves: a global in `group_space` for each object that `group_static` is given.
void provide_group_statics(kernel_module& kernel);

// Needs:  `entry` alone, and device variables named as `link_images` leaves them.
// Leaves: a pointer from the closure in place of each.
void provide_device_variables(kernel_module& kernel);

}  // namespace spoke
