#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"

namespace spoke::cpu {
namespace {

struct array_uses {
  llvm::SmallVector<llvm::GetElementPtrInst*> addresses;
  llvm::SmallVector<llvm::Instruction*> accesses;
  std::uint64_t element_bytes = 0;
};

// False unless every use is an aligned load or store of one size.
bool collect_uses(llvm::Instruction& pointer, array_uses& found) {
  for (llvm::User* user : pointer.users()) {
    if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      found.addresses.push_back(address);
      if (!collect_uses(*address, found)) return false;
      continue;
    }
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store ? store->getValueOperand() == &pointer : !llvm::isa<llvm::LoadInst>(user))
      return false;
    const std::uint64_t bytes =
        pointer.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(user));
    if (found.accesses.empty()) found.element_bytes = bytes;
    if (bytes != found.element_bytes || !llvm::isPowerOf2_64(bytes) ||
        llvm::getLoadStoreAlignment(user) < bytes)
      return false;
    found.accesses.push_back(llvm::cast<llvm::Instruction>(user));
  }
  return true;
}

void interleave(const array_uses& uses, unsigned width) {
  for (llvm::GetElementPtrInst* address : uses.addresses) {
    llvm::IRBuilder<> builder(address);
    llvm::Value* offset = llvm::emitGEPOffset(&builder, address->getDataLayout(), address, true);
    address->replaceAllUsesWith(builder.CreatePtrAdd(
        address->getPointerOperand(), builder.CreateMul(offset, builder.getInt64(width))));
    address->eraseFromParent();
  }
  for (llvm::Instruction* access : uses.accesses)
    llvm::setLoadStoreAlignment(access, llvm::Align(uses.element_bytes));
}

void spread(llvm::AllocaInst& array, unsigned width) {
  const std::uint64_t bytes = llvm::alignTo(size_of(array), array.getAlign());
  std::uint64_t lane_distance = bytes;
  if (array_uses uses; collect_uses(array, uses) && !uses.accesses.empty()) {
    interleave(uses, width);
    lane_distance = uses.element_bytes;
  }

  llvm::Function& item = *array.getFunction();
  llvm::IRBuilder<> builder(array.getNextNode());
  llvm::AllocaInst* shared =
      create_variable(item, llvm::ArrayType::get(builder.getInt8Ty(), bytes * width));
  shared->setAlignment(std::max(array.getAlign(), llvm::Align(64)));
  shared->takeName(&array);
  array.replaceAllUsesWith(builder.CreatePtrAdd(
      shared, builder.CreateMul(argument(item, parameter::lane), builder.getInt64(lane_distance))));
  array.eraseFromParent();
}

}  // namespace

void spread_private_memory(kernel_module& kernel) {
  // One work-item's array must stay alive while another's is dead.
  llvm::SmallVector<llvm::AllocaInst*> arrays;
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    if (auto* array = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      arrays.push_back(array);
    else if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
  }
  const unsigned width = plan_of(*kernel.entry).width;
  if (width == 1) return;
  for (llvm::AllocaInst* array : arrays) spread(*array, width);
}

}  // namespace spoke::cpu
