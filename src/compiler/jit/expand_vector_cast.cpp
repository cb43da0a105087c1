#include "compiler/jit/common_steps.hpp"

namespace spoke {

void expand_vector_cast(llvm::BitCastInst& cast) {
  auto* from = llvm::dyn_cast<llvm::FixedVectorType>(cast.getSrcTy());
  auto* to = llvm::dyn_cast<llvm::FixedVectorType>(cast.getDestTy());
  if ((from == nullptr) == (to == nullptr)) return;
  llvm::FixedVectorType* vector = from ? from : to;
  llvm::IRBuilder<> builder(&cast);
  const std::uint64_t bits = vector->getScalarSizeInBits();
  llvm::Type* part = builder.getIntNTy(bits);
  llvm::Type* whole = builder.getIntNTy(bits * vector->getNumElements());
  llvm::Value* source = cast.getOperand(0);
  llvm::Value* result = llvm::Constant::getNullValue(from ? whole : to);
  for (unsigned index = 0; index < vector->getNumElements(); ++index) {
    if (from != nullptr) {
      llvm::Value* element =
          builder.CreateBitCast(builder.CreateExtractElement(source, index), part);
      result = builder.CreateOr(
          result, builder.CreateShl(builder.CreateZExt(element, whole), index * bits));
    } else {
      llvm::Value* element = builder.CreateTrunc(
          builder.CreateLShr(builder.CreateBitCast(source, whole), index * bits), part);
      result = builder.CreateInsertElement(
          result, builder.CreateBitCast(element, to->getElementType()), index);
    }
  }
  cast.replaceAllUsesWith(builder.CreateBitCast(result, cast.getDestTy()));
  cast.eraseFromParent();
}

}  // namespace spoke
