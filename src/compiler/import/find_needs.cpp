#include <llvm/IR/InstIterator.h>
#include <sycl/aspect.hpp>

#include "compiler/import/steps.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::importer {
namespace {

bool observes_groups(builtin which) {
  return which >= builtin::local_id && which <= builtin::exclusive_scan;
}

// Only what is certain: a target that lacks more says so when it compiles the kernel.
std::optional<sycl::aspect> aspect_for(const llvm::Instruction& instruction) {
  const llvm::Type* type = instruction.getType()->getScalarType();
  if (builtin_of(instruction) >= builtin::atomic_update && type->getScalarSizeInBits() == 64)
    return sycl::aspect::atomic64;
  if (!llvm::isa<llvm::BinaryOperator, llvm::CallInst>(instruction)) return std::nullopt;
  if (type->isDoubleTy()) return sycl::aspect::fp64;
  return type->isHalfTy() ? std::optional(sycl::aspect::fp16) : std::nullopt;
}

}  // namespace

void find_needs(program& program) {
  for (imported_kernel& kernel : program.result.kernels) {
    kernel.needs_groups = kernel.required_local_size[0] != 0;
    for (const llvm::Instruction& instruction : llvm::instructions(program.entry_of(kernel))) {
      if (const std::optional<builtin> which = builtin_of(instruction))
        kernel.needs_groups = kernel.needs_groups || observes_groups(*which);
      if (const std::optional<sycl::aspect> aspect = aspect_for(instruction))
        kernel.aspects |= std::uint64_t{1} << static_cast<unsigned>(*aspect);
    }
  }
}

}  // namespace spoke::importer
