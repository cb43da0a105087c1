// The steps from a prepared kernel to a SPIR-V module, in the order they run.
#pragma once

#include <cstddef>
#include <string>

#include "compiler/jit/common_steps.hpp"

namespace spoke::spirv {

// LLVM turns an index such as `row * 768 + column`, of ids that were narrowed to `int`, into 64-bit
// arithmetic and a pair of shifts, in which Intel's CPU driver cannot see that it is consecutive.
// Needs:  ids with their ranges, not yet optimised.
// Leaves: that arithmetic without the shifts.
void widen_indices(kernel_module& kernel);

// Needs:  what `prepare_kernel` leaves.
// Leaves: an entry with the parameters of spirv_entry.hpp, and no debug information. Work-items
//         past the end of a range return at once. Pointers in the closure are global.
void build_entry(kernel_module& kernel);

// Needs:  the entry of `build_entry`.
// Leaves: SPIR-V's instructions for barriers, shuffles, ballots and collectives. Work-group
//         collectives that the driver lacks exchange one value for each sub-group through local
//         memory. It adds calls to the built-ins for ids and sizes.
void lower_collectives(kernel_module& kernel);

// Needs:  collectives lowered, so that it is known whether the kernel has sub-groups.
// Leaves: built-in variables and parameters for ids, sizes, and local and scratch memory, and the
//         group's shape as the driver sees it. Sets `flat_groups`.
void lower_ids(kernel_module& kernel);

// Needs:  constant formats.
// Leaves: OpenCL's printf, with formats in its dialect, and literals in constant memory.
void lower_printf(kernel_module& kernel);

// OpenCL C loads and stores halves even on a device that cannot compute with them.
// Needs:  calls to the math built-ins not yet inlined.
// Leaves: on such a device, integer arithmetic in place of `from_half` and `to_half`.
void emulate_halves(kernel_module& kernel);

// Needs:  calls to the math built-ins not yet inlined.
// Leaves: no math built-ins.
void use_native_math(kernel_module& kernel);

// Intel's CPU driver merges the stores that end two branches, and scatters unless their address is
// one value.
// Needs:  optimised IR.
// Leaves: ahead of a fork, the integers and addresses that several of its branches computed.
void share_addresses(kernel_module& kernel);

// Needs:  optimised IR, since a failure that cannot happen would cost speed.
// Leaves: for each failure or trap, code that writes to the stream's log, and a return that has the
//         metadata `failure_mark`.
void lower_failures(kernel_module& kernel);
inline constexpr llvm::StringLiteral failure_mark = "spoke.failure";

// Needs:  barriers and failures lowered.
// Leaves: one place for all work-group barriers if the kernel may fail, or has one in a branch and
//         the driver cannot take that. After a failure, the rest of the group returns there.
void unify_barriers(kernel_module& kernel);

// Needs:  nothing.
// Leaves: arrays of integers as the only constants in memory. One that holds pointers, which
//         drivers do not relocate, is built in private memory when the kernel starts.
void flatten_constants(kernel_module& kernel);

// Needs:  nothing.
// Leaves: loads and stores in place of memcpy, memmove and memset.
void expand_memory_intrinsics(kernel_module& kernel);

// Needs:  nothing.
// Leaves: plain arithmetic, of any width, for the intrinsics that OpenCL has no function for, and
//         no hints to the optimiser.
void expand_intrinsics(kernel_module& kernel);

// Needs:  intrinsics expanded.
// Leaves: no vector, and no struct or array as a value but the result of a cmpxchg.
void split_values(kernel_module& kernel);

// Intel's CPU driver takes a negated float to be the same in all work-items, and may crash if one
// lives across a barrier. It makes a negation of every equivalent that it can see through.
// Needs:  no vectors; collectives lowered, and atomics not yet.
// Leaves: no fneg in a kernel with barriers or collectives, but an xor with a value from the frame.
void hide_negations(kernel_module& kernel);

// Needs:  no vectors.
// Leaves: no freeze; only logic, selects and phis on booleans; no division or conversion to or from
//         floating point that is wider than 64 bits.
void expand_rare_arithmetic(kernel_module& kernel);

// Other widths pass validation, and then give wrong results.
// Needs:  rare arithmetic expanded; no switch and no unreachable block.
// Leaves: only integers of 1, 8, 16, 32 and 64 bits.
void legalize_integers(kernel_module& kernel);

// Needs:  scalars of legal widths.
// Leaves: OpenCL.std in place of the C library's math functions and the remaining intrinsics.
void lower_math(kernel_module& kernel);

// Needs:  scalars; flat constants; no calls but SPIR-V's instructions.
// Leaves: each variable in its address space, and each pointer too where all its sources agree.
//         The other pointers are generic. No constant expressions.
void assign_address_spaces(kernel_module& kernel);

// Needs:  no dead code, so that it does not count; address spaces assigned.
// Leaves: it unchanged, or throws for what the device lacks.
void check_features(kernel_module& kernel);

// Needs:  address spaces assigned.
// Leaves: SPIR-V's instructions for atomics and fences, a loop around a compare-exchange for
//         updates that have none, and plain accesses for private variables.
void lower_atomics(kernel_module& kernel);

// Without this, Intel's CPU driver gathers where an `int` index is consecutive.
// Needs:  nothing.
// Leaves: an assumption that each id fits an int, if it does and the driver takes one.
void assume_small_ids(kernel_module& kernel);

// Needs:  all of the above. Throws for anything else that is left.
std::string write_kernel(kernel_module& kernel);

// See spirv_entry.hpp.
inline bool has_intel_extensions(const compile_request& request) {
  return request.sub_group_size > 1;
}

// Reads the field of `spirv_frame` at `offset`, in the entry of `build_entry`.
llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset);

}  // namespace spoke::spirv
