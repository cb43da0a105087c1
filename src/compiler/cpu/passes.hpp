// The steps that lower a kernel for the CPU, in the order that target.cpp runs them.
#pragma once

#include "compiler/jit/common_steps.hpp"

namespace spoke::cpu {

inline constexpr float rsqrt_ulps = 2;  // what SYCL allows

// Needs:  what `prepare_kernel` leaves.
// Leaves: parts of the workspace in place of a hierarchical kernel's variables.
void place_group_variables(kernel_module& kernel);

// Leaves: each rsqrt built-in as a division marked with `rsqrt_ulps`, which `widen` may estimate.
void expand_rsqrt(kernel_module& kernel);

// Does the commonest work of `extend_indices` while it still can: LLVM forgets that a sum of ints
// cannot wrap when it reorders the terms.
//
//   sext(row + x + k)   =>   sext(x) + sext(row) + sext(k)
//
// Needs:  sums as the source has them.
void split_sums(kernel_module& kernel);

// A call costs a vector kernel all of its registers.
// Leaves: where the processor has fused multiply-add, the bodies from inline_math_source.cpp in
//         place of calls to the functions that it has.
void inline_hot_math(kernel_module& kernel);

// Leaves: loads and stores in place of copies and fills of a known size, and no vector types, so
//         that `widen` has whole registers for work-items. Does nothing on the width-1 path.
void scalarize(kernel_module& kernel);

// Work-items that share nothing with their group can run in any order. This picks the axis along
// which neighbours use neighbouring memory, and whether to run whole rows, which stream best, or
// bands of rows, which use a cache line again while it is near.
// Needs:  normalized control flow.
// Leaves: a `traversal` on the entry, and ids whose axis 0 is the lanes' axis.
void choose_traversal(kernel_module& kernel);

// Chooses the vector width and how work-items are dealt to vectors.
// Needs:  normalized control flow.
// Leaves: a `vector_plan` on the entry; the width is the sub-group size if the kernel can tell.
void plan_vectors(kernel_module& kernel);

// A few selects cost less than a gather or a scatter, and let a private array stay in registers.
// Needs:  a plan; normalized control flow.
// Leaves: no index that differs between lanes into a private or constant array that is small.
void select_from_small_arrays(kernel_module& kernel);

// Relies on a group's vectors running in order between barriers, each passing its partial result
// to the next through the workspace.
// Leaves: with vectors, sub-group collectives and barriers in place of work-group collectives.
void lower_group_collectives(kernel_module& kernel);

// The width-1 counterpart. It shares no code with the vector form, whose oracle it is.
// Leaves: at width 1, barriers of both scopes in place of all collectives.
void emulate_collectives(kernel_module& kernel);

// Needs:  a plan.
// Leaves: an item function (item_function.hpp); no built-ins but barriers and collectives.
void bind_ids(kernel_module& kernel);

// Only one thread ever sees a group's local memory.
// Leaves: single-thread scope on atomics there and on group fences; system scope on the rest.
void narrow_atomic_scopes(kernel_module& kernel);

// Gives each lane its own copy of a private array. Where all accesses have one size the copies
// are interleaved, so that lanes that use the same index use adjacent memory:
//
//   a[i]   =>   a[i * width + lane]
//
// Leaves: each alloca shared by the whole vector.
void spread_private_memory(kernel_module& kernel);

// A 32-bit index hides that addresses are consecutive, since it might wrap between two lanes.
// Where overflow is undefined, it cannot:
//
//   sext(i + n)   =>   sext(i) + sext(n)
//
// Needs:  normalized control flow.
void extend_indices(kernel_module& kernel);

// Where each work-item walks along a row of its own, every step would be a gather. Several steps
// together are a short load for each lane and a transposition (widen/transpose.hpp).
// Needs:  normalized control flow.
// Leaves: such loops unrolled, and control flow normalized.
void unroll_row_walks(kernel_module& kernel);

// A relaxed update whose result is unused may reach memory later, as long as the kernel cannot
// tell: it neither synchronises through global memory nor goes on to access the same object.
// Leaves: a scope on such updates that `combine_atomics` knows.
void choose_late_atomics(kernel_module& kernel);

// Makes the item function run `width` work-items at once. A value that differs between lanes
// becomes a vector, and a branch on one becomes masks (mask_schedule.hpp). What has no vector form
// runs lane by lane.
// Needs:  normalized control flow; spread private memory.
// Leaves: no collectives, and no barriers but the work-group's.
void widen(kernel_module& kernel);

// Asks for global memory before it is needed, since a core's own prefetcher stops at each page
// and follows no long stride. In a launch too large for the cache, arrays that are only written
// bypass it, which saves reading them first.
// Needs:  a widened item function; normalized control flow.
// Leaves: control flow normalized.
void stream_memory(kernel_module& kernel);

// Leaves: for a range or a single task, a `cpu_entry` that loops over its rows and their vectors.
void form_range_loops(kernel_module& kernel);

// Runs a work-group on one thread by looping over each barrier-free region:
//
//   a; barrier; b;   =>   for (vector) a;  for (vector) b;
//
// A region is all that can be reached from the start, or from one barrier, without crossing
// another, so barriers may stand anywhere. Each vector leaves a region with the number of its
// next one.
// Needs:  normalized control flow.
// Leaves: for an nd_range, a `cpu_entry` with no barriers.
void form_group_loops(kernel_module& kernel);

// Most updates of a minimum or a maximum change nothing, which a load can tell without taking the
// cache line from other threads.
// Leaves: relaxed ones behind such a test.
void skip_idle_updates(kernel_module& kernel);

// Combines late updates of one address in a table of the thread's own, and applies the totals when
// that is full and before the entry returns. Threads then seldom compete for a cache line.
// Needs:  a `cpu_entry`.
void combine_atomics(kernel_module& kernel);

// Leaves: a load for each lane in place of gathers, if "tune-cpu" names a processor with slow ones.
void emulate_gathers(kernel_module& kernel);

// Without AVX-512 a masked store is slow, and bytes and shorts move one by one.
// Leaves: a plain access beside each such one, for when all lanes are active.
void avoid_masks(kernel_module& kernel);

}  // namespace spoke::cpu
