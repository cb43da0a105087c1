// The steps from a prepared kernel to IR that LLVM's NVPTX back end takes, in the order they run.
#pragma once

#include <cstddef>

#include <llvm/IR/IRBuilder.h>

#include "compiler/jit/common_steps.hpp"

namespace spoke::nvptx {

inline constexpr unsigned shared_space = 3;

// A loop of more trips is unrolled whole only for the sake of a private array.
inline constexpr unsigned max_whole_trips = 32;

// Needs:  what `prepare_kernel` leaves.
// Leaves: NVPTX's triple and data layout, constants in global memory, and none of the host's
//         attributes or debug information.
void retarget(kernel_module& kernel);

// Needs:  nothing.
// Leaves: warp instructions for barriers, shuffles, ballots and collectives. Work-group collectives
//         exchange one value for each warp through `ptx_collective_bytes` of shared memory. It adds
//         calls to the built-ins for local sizes and sub-group ids.
void lower_collectives(kernel_module& kernel);

// Needs:  nothing.
// Leaves: the driver's vprintf, with the arguments in a buffer, for each call to printf.
void lower_printf(kernel_module& kernel);

// Needs:  calls to the math built-ins not yet inlined.
// Leaves: no math built-ins: rsqrt and the native functions are approximating instructions. Square
//         roots stay behind the tests that guard them.
void use_math_instructions(kernel_module& kernel);

// Needs:  math intrinsics expanded.
// Leaves: sincos for the sine and cosine of one angle, which then share its reduction.
void pair_sines(kernel_module& kernel);

// Needs:  math intrinsics expanded.
// Leaves: definitions of the C math functions, from libdevice or libclc. Reads neither if the
//         kernel calls none.
void link_math(kernel_module& kernel);

// Needs:  an entry that takes the closure's address.
// Leaves: a PTX kernel that takes the frame and the closure by value and states its block size.
//         Threads past the end of a range return at once. The closure is read at the start, and
//         its pointers are global.
void build_entry(kernel_module& kernel);

// Needs:  the entry of `build_entry`.
// Leaves: for each failure or trap, code that writes to the stream's log and ends the thread.
void lower_failures(kernel_module& kernel);

// Needs:  the entry of `build_entry`.
// Leaves: special registers and reads of the frame for ids, sizes, and local and scratch memory.
void lower_ids(kernel_module& kernel);

// Lets an unrolled loop reach its elements at constant offsets from one pointer:
//
//   a[k * 100 + x]   =>   (a + x)[k * 100]
//
// Legal for an int, whose sum cannot wrap.
// Needs:  address spaces inferred, and loops that LLVM has not yet moved code out of: that loses
//         what is known about wrapping.
void split_loop_indices(kernel_module& kernel);

// Needs:  split indices.
// Leaves: one pointer for each walk whose stride is not a constant. LLVM would give each copy of an
//         unrolled body its own, and the driver then has no registers left for loads in flight.
void chain_strides(kernel_module& kernel);

// Needs:  rotated loops.
// Leaves: hints on loops that have none of the user's. Short loops are unrolled whole, and longer
//         ones too if that lets a private array live in registers. Other loops of a known length
//         are unrolled by a power of two, which the driver does only for unknown lengths.
void plan_unrolling(kernel_module& kernel);

// Needs:  address spaces inferred, since it may hide a pointer in inline assembly.
// Leaves: NVPTX's sync scopes, and plain accesses for private variables. The back end drops the
//         order and scope of an atomicrmw, so all but relaxed ones within the device are assembly.
void lower_atomics(kernel_module& kernel);

// Needs:  optimised IR, since LLVM would undo it.
// Leaves: no minimum, maximum or saturating sum of up to 16 bits: from sm_90 on, the driver can get
//         `max.u16(x, k) == k` wrong. Long copies and fills go by words, where the back end's go by
//         bytes.
void widen_operations(kernel_module& kernel);

// Needs:  optimised IR, since loads fold best from typed constants.
// Leaves: constants as bytes and addresses. The back end misplaces what follows a padded vector.
void flatten_constants(kernel_module& kernel);

// Needs:  optimised IR, since LLVM prefers the other form.
// Leaves: loops that end in `@p bra top`. The driver unrolls those further, with more loads in
//         flight, but not ones that end in `@p bra out; bra top`.
void branch_back_when_true(kernel_module& kernel);

// Needs:  optimised IR, so that dead code does not count.
// Leaves: it unchanged, or throws for what would make the back end abort.
void reject_unsupported(kernel_module& kernel);

// An instruction that LLVM may merge or delete, but cannot see through or run ahead of its test.
// The result has the type of the first operand.
llvm::Value* call_pure_assembly(llvm::IRBuilderBase& builder, llvm::StringRef text,
                                llvm::StringRef constraints, llvm::ArrayRef<llvm::Value*> operands);

// The compute capability that code is made for: 90 for sm_90.
unsigned capability_of(const kernel_module& kernel);

inline bool is_for_opencl(const kernel_module& kernel) {
  return kernel.request.target.format == code_format::opencl_ptx;
}

// Null unless the entry of `build_entry` takes its local memory as a parameter.
llvm::Argument* local_memory_parameter_of(llvm::Function& entry);

// Reads the field of `ptx_frame` at `offset`, in the entry of `build_entry`.
llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset);

}  // namespace spoke::nvptx
