// The steps of `prepare_kernel`.
#pragma once

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

// Needs:  no recursion; each indirect call's target follows from constants.
// Leaves: `entry` alone, but for the math built-ins; private variables in registers.
void inline_calls(kernel_module& kernel);

// Needs:  `entry` alone, so that all private objects show; group variables in local memory.
// Leaves: a constant for each test of an address space whose pointer has a known origin. Other
// tests
//         for private memory compare addresses, and those for local memory are the target's.
void resolve_address_spaces(kernel_module& kernel);

// Needs:  `entry` alone, so that constant orders and scopes show.
// Leaves: LLVM's atomic instructions in place of the atomic and fence built-ins.
void lower_atomics(kernel_module& kernel);

// Kernels have no errno, so math has no side effects.
// Leaves: intrinsics for the exactly rounded functions; the others marked pure.
void purify_math(kernel_module& kernel);

// Needs:  constant axes.
// Leaves: constants for what the variant fixes, ranges on the other ids and sizes, and a closure
//         that is known to be readable and unaliased.
void apply_variant(kernel_module& kernel);

// Leaves: no address computed through a struct type, whose layout differs between targets.
void index_by_bytes(kernel_module& kernel);

// Ids, ranges and vectors work through loops over arrays, which hide where their values go.
// Leaves: no small loop of up to four trips, and those arrays in registers. Does nothing on the
//         CPU's width-1 path.
void unroll_short_loops(kernel_module& kernel);

// LLVM fuses a * b + c unless it knows a and b, which only some variants do.
// Leaves: but for SPIR-V, an fma in place of each fmuladd, or two operations if the CPU lacks it.
void fix_contraction(kernel_module& kernel);

// Finds which arguments a specialised variant would gain from knowing. Does nothing in one.
// Leaves: the kernel unchanged, with `wanted`, `work_per_item` and `has_loop` set.
void choose_facts(kernel_module& kernel);

// Leaves: constants for the request's known values, and metadata for its facts about pointers and
//         for what [[intel::kernel_args_restrict]] promises.
void assume_facts(kernel_module& kernel);

}  // namespace spoke
