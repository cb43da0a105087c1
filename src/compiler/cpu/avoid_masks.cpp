#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/vector_access.hpp"

namespace spoke::cpu {

void avoid_masks(kernel_module& kernel) {
  const unsigned native = native_width(kernel.request.target);
  if (native == 16) return;
  for (const vector_access& access : vector_accesses(*kernel.entry)) {
    const bool is_quick = native == 8 && access.stored == nullptr &&
                          !access.type->isIntOrIntVectorTy(8) &&
                          access.type->getScalarSizeInBits() != 16;
    if (access.mask == nullptr || llvm::isa<llvm::Constant>(access.mask) || is_quick) continue;
    llvm::IRBuilder<> builder(access.instruction);
    access.unmask_if(access.has_all_lanes(builder));
  }
}

}  // namespace spoke::cpu
