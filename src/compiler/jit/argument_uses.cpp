#include "compiler/jit/argument_uses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/builtins.hpp"

namespace spoke {
namespace {

using place = memory_origin::place;

bool is_only_read(const llvm::Argument& closure) {
  llvm::SmallSetVector<const llvm::Value*, 16> addresses;
  addresses.insert(&closure);
  for (unsigned next = 0; next < addresses.size(); ++next)
    for (const llvm::Use& use : addresses[next]->uses()) {
      const llvm::User* user = use.getUser();
      const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
      const bool is_source = copy != nullptr && &use == &copy->getRawSourceUse();
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user))
        addresses.insert(user);
      else if (!is_source && !llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user))
        return false;
    }
  return true;
}

}  // namespace

argument_uses::argument_uses(const kernel_module& kernel)
    : closure_(kernel.entry->getArg(0)), only_reads_closure_(is_only_read(*closure_)) {
  find_loads(kernel.request.closure_size);
  for (llvm::Instruction& instruction : llvm::instructions(kernel.entry)) add_accesses(instruction);
}

void argument_uses::find_loads(std::uint32_t closure_size) {
  llvm::Function& entry = *closure_->getParent();
  const llvm::DataLayout& layout = entry.getDataLayout();
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || !load->isSimple()) continue;
    std::int64_t offset = 0;
    if (llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout) ==
            closure_ &&
        offset >= 0 && offset <= UINT16_MAX &&
        offset + layout.getTypeStoreSize(load->getType()).getFixedValue() <= closure_size)
      loads_[load] = static_cast<std::uint16_t>(offset);
  }
}

void argument_uses::add_accesses(llvm::Instruction& instruction) {
  const auto add = [&](const llvm::Value* pointer, bool writes) {
    accesses_.push_back({&instruction, origin_of(pointer), writes});
  };
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    add(load->getPointerOperand(), !load->isSimple());
  } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    add(store->getPointerOperand(), true);
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    add(instruction.getOperand(0), true);
  } else if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    add(copy->getRawDest(), true);
    add(copy->getRawSource(), copy->isVolatile());
  } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    if (call->doesNotAccessMemory() || call->isLifetimeStartOrEnd()) return;
    for (const llvm::Value* argument : call->args())
      if (argument->getType()->isPtrOrPtrVectorTy()) add(argument, true);
  }
}

memory_origin argument_uses::origin_of(const llvm::Value* pointer) const {
  if (!pointer->getType()->isPointerTy()) return {};
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  if (objects.empty()) return {};
  const memory_origin first = origin_of_object(objects.front());
  const auto is_same = [&](const llvm::Value* object) { return origin_of_object(object) == first; };
  return llvm::all_of(objects, is_same) ? first : memory_origin{};
}

memory_origin argument_uses::origin_of_object(const llvm::Value* object) const {
  if (object == closure_) return {place::closure};
  if (llvm::isa<llvm::AllocaInst>(object)) return {place::private_memory};
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object))
    return {variable->isConstant() ? place::constant : place::unknown};
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(object))
    if (const auto* found = loads_.find(const_cast<llvm::LoadInst*>(load)); found != loads_.end())
      return {place::captured_pointer, found->second};
  const std::optional<builtin> which = builtin_of(*object);
  if (which == builtin::local_memory) return {place::local_memory};
  return {which == builtin::scratch_memory ? place::scratch_memory : place::unknown};
}

}  // namespace spoke
