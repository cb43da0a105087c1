#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/passes.hpp"
#include "compiler/jit/pass_runner.hpp"

namespace spoke::cpu {
namespace {

constexpr std::uint64_t max_unrolled_words = 32;

// Beyond this, a copy within global memory is better left to the C library, lane by lane.
constexpr std::uint64_t max_expanded_global_bytes = 128;

// The size of the elements of the private array that `pointer` points into, or 0.
std::uint64_t private_element_bytes(const llvm::Value* pointer) {
  const auto* array = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
  if (array == nullptr) return 0;
  llvm::Type* type = array->getAllocatedType();
  while (type->getNumContainedTypes() != 0) type = type->getContainedType(0);
  return array->getDataLayout().getTypeAllocSize(type);
}

void expand(llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  if (length == nullptr || call.isVolatile() || llvm::isa<llvm::MemMoveInst>(call)) return;
  const std::uint64_t bytes = length->getZExtValue();
  const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call);
  std::uint64_t word = private_element_bytes(call.getRawDest());
  if (word == 0 && copy != nullptr) word = private_element_bytes(copy->getRawSource());
  if (word == 0 && bytes > max_expanded_global_bytes) return;
  if (word == 0 || word > 8) word = call.getDestAlign().valueOrOne() >= 8 ? 8 : 4;
  word = llvm::MinAlign(word, bytes);

  llvm::IRBuilder<> builder(&call);
  llvm::IntegerType* type = builder.getIntNTy(word * 8);
  const auto move_word = [&](llvm::Value* index) {
    llvm::Value* value = nullptr;
    if (copy != nullptr)
      value = builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index),
                                        commonAlignment(copy->getSourceAlign().valueOrOne(), word));
    else
      value =
          builder.CreateMul(builder.CreateZExt(llvm::cast<llvm::MemSetInst>(call).getValue(), type),
                            builder.getInt(llvm::APInt::getSplat(word * 8, llvm::APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, call.getRawDest(), index),
                               commonAlignment(call.getDestAlign().valueOrOne(), word));
  };
  const std::uint64_t words = bytes / word;
  if (words <= max_unrolled_words) {
    for (std::uint64_t index = 0; index < words; ++index) move_word(builder.getInt64(index));
  } else {
    const auto [body, index] =
        llvm::SplitBlockAndInsertSimpleForLoop(builder.getInt64(words), call.getIterator());
    builder.SetInsertPoint(body);
    move_word(index);
  }
  call.eraseFromParent();
}

}  // namespace

void scalarize(kernel_module& kernel) {
  const compile_request& request = kernel.request;
  if (!request.target.vectorize || request.variant.kind == launch_kind::single_task) return;
  for (llvm::Instruction* instruction :
       llvm::to_vector(llvm::make_pointer_range(llvm::instructions(kernel.entry)))) {
    if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(instruction))
      expand(*call);
    else if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(instruction))
      expand_vector_cast(*cast);
  }
  run_llvm_passes(kernel, "function(scalarizer<load-store;variable-insert-extract>)");
}

}  // namespace spoke::cpu
