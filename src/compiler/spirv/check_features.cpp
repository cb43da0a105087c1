#include <llvm/IR/InstIterator.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

[[noreturn]] void lack(llvm::StringRef use, llvm::StringRef aspect, llvm::StringRef remedy) {
  fail(error_kind::kernel_not_supported,
       "it uses {}, and the device lacks aspect::{}. {}, or choose a device that has the aspect",
       use.str(), aspect.str(), remedy.str());
}

[[noreturn]] void lack_generic_addresses() {
  fail(error_kind::kernel_not_supported,
       "it has a pointer that may point to more than one kind of memory, and the device has no "
       "generic address space. Keep pointers out of memory and do not mix local, private and "
       "global ones, or choose another device");
}

void check_type(const llvm::Type* type, const spirv_features& device) {
  if (type->isDoubleTy() && !device.fp64)
    lack("double", "fp64", "Use float, with an f after each literal");
  if (type->isHalfTy() && !device.fp16) lack("half", "fp16", "Use float");
  if (type->isFloatingPointTy() && !type->isDoubleTy() && !type->isFloatTy() && !type->isHalfTy())
    fail(error_kind::build,
         "it uses a floating-point type that the device does not have. Use half, float or double");
  if (type->isPointerTy() && type->getPointerAddressSpace() == generic_space &&
      !device.generic_addresses)
    lack_generic_addresses();
}

void check_atomic(const llvm::Instruction& atomic, const spirv_features& device) {
  const llvm::Type* type = llvm::isa<llvm::LoadInst, llvm::StoreInst>(atomic)
                               ? getLoadStoreType(&atomic)
                               : atomic.getOperand(1)->getType();
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  if (bits == 64 && !device.atomic64) lack("64-bit atomics", "atomic64", "Use 32-bit ones");
  if (bits < 32)
    fail(error_kind::build, "it uses an atomic of {} bits, and the device has none below 32", bits);
}

}  // namespace

void check_features(kernel_module& kernel) {
  const spirv_features& device = kernel.request.target.spirv;
  for (const llvm::Instruction& instruction : llvm::instructions(*kernel.entry)) {
    check_type(instruction.getType(), device);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    for (const llvm::Value* operand : call ? call->args() : instruction.operands())
      check_type(operand->getType(), device);
    if (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction))
      check_atomic(instruction, device);
  }
  for (const llvm::GlobalVariable& variable : kernel.module->globals())
    if (variable.getAddressSpace() == global_space && !device.generic_addresses)
      lack_generic_addresses();
}

}  // namespace spoke::spirv
