// Steps that several targets take, each at its own point.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

// The address space of device memory, in PTX and in SPIR-V. Space 0 is generic in both.
inline constexpr unsigned global_space = 1;

// Leaves: one return, two-way branches alone, and reducible loops that each have a preheader, one
//         latch and their own exit blocks. Values leave a loop through a phi.
void normalize_control_flow(kernel_module& kernel);

// Leaves: scalar calls to the C library's names for frem, and for the math intrinsics that are not
//         exactly rounded. Rounding to an integer becomes rint or round, and a conversion.
void expand_math_intrinsics(kernel_module& kernel);

// Turns a memcpy, memmove or memset into loads and stores of the widest word that it allows.
void expand_memory_intrinsic(llvm::MemIntrinsic& call);

// Turns a cast between a vector and a scalar into shifts. The host's calling convention packs small
// structs this way, and LLVM's scalarizer leaves it alone.
void expand_vector_cast(llvm::BitCastInst& cast);

// Makes work-items whose global id is not below the global size return at once.
void skip_items_past_the_range(llvm::Function& entry, unsigned dimensions);

// Whether `pointer` is within `bytes`, an i64, from `first`.
llvm::Value* points_into(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Value* first,
                         llvm::Value* bytes);

bool writes_to_closure(const llvm::Argument& closure);

// The host cannot name local or private memory, and a global address is also its generic one.
void load_global_pointers(llvm::Argument& closure);

// Sends each failure and trap to one new block without a terminator, and sets `may_fail`. Returns
// the message there, or null if the kernel cannot fail.
llvm::PHINode* gather_failures(kernel_module& kernel);

// The fields of `ptx_frame` with these names.
struct failure_fields {
  llvm::Value* launch_number;
  llvm::Value* last_failure;
  llvm::Value* failures;
};

// Adds this to the end of the builder's block, and leaves the builder after it:
//
//   if (exchange(*last_failure, launch_number) != launch_number  // the first
//       && log.written - log.taken < capacity) {
//     copy the kernel's name and the message to log.entries[log.written % capacity];
//     ++log.written;
//   }
void report_failure(llvm::IRBuilderBase& builder, llvm::StringRef kernel_name, llvm::Value* message,
                    const failure_fields& frame);

}  // namespace spoke
