#include "compiler/cpu/entry_builder.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "support/cpu_entry.hpp"

namespace spoke::cpu {
namespace {

// Private arrays beyond this go to the workspace: the stack may be any thread's.
constexpr std::uint64_t max_stack_bytes = 32 << 10;

enum entry_parameter : std::uint8_t {
  closure,
  frame,
  first_unit,
  last_unit,
  local_memory,
  workspace
};

llvm::Function& create_entry(kernel_module& kernel) {
  llvm::IRBuilder<> types(kernel.module->getContext());
  llvm::Type* pointer = types.getPtrTy();
  llvm::Type* unit = types.getInt64Ty();
  llvm::Function* entry = create_successor(
      kernel, llvm::FunctionType::get(types.getVoidTy(),
                                      {pointer, pointer, unit, unit, pointer, pointer}, false));
  for (auto [value, name] : llvm::zip(entry->args(), std::array{"closure", "frame", "first", "last",
                                                                "local_memory", "workspace"}))
    value.setName(name);
  entry->addDereferenceableParamAttr(frame, sizeof(cpu_frame));
  for (const unsigned memory : {local_memory, workspace}) {
    entry->addParamAttr(memory, llvm::Attribute::NoAlias);
    entry->addParamAttr(memory, llvm::Attribute::getWithAlignment(
                                    types.getContext(), llvm::Align(cpu_memory_alignment)));
  }
  return *entry;
}

// Lanes have taken turns by now, so an atomic that no other thread sees needs no lock.
void unlock_if_private(llvm::Instruction& instruction) {
  if (llvm::getAtomicSyncScopeID(&instruction) != llvm::SyncScope::SingleThread) return;
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    llvm::lowerAtomicRMWInst(update);
  else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    llvm::lowerAtomicCmpXchgInst(exchange);
}

}  // namespace

entry_builder::entry_builder(kernel_module& kernel)
    : llvm::IRBuilder<>(kernel.module->getContext()),
      item(*kernel.entry),
      entry(create_entry(kernel)),
      first(entry.getArg(first_unit)),
      last(entry.getArg(last_unit)),
      sizes{*this, kernel.request.variant, entry.getArg(frame)},
      kernel_(kernel) {
  SetInsertPoint(create_block("entry"));
  arguments_.fill(getInt64(0));
  (*this)[parameter::closure] = entry.getArg(closure);
  (*this)[parameter::frame] = entry.getArg(frame);
  (*this)[parameter::local_memory] = entry.getArg(local_memory);
  (*this)[parameter::workspace] = entry.getArg(workspace);
  adopt_variables();
  for (llvm::BasicBlock& block : item)
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block))
      unlock_if_private(instruction);
}

void entry_builder::adopt_variables() {
  std::uint64_t stack_bytes = 0;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(item.getEntryBlock())) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr) continue;
    const std::uint64_t bytes = size_of(*variable);
    if (stack_bytes + bytes <= max_stack_bytes || bytes <= cpu_max_width * sizeof(double)) {
      stack_bytes += bytes;
      variable->moveBefore(entry.getEntryBlock(), entry.getEntryBlock().begin());
      continue;
    }
    variable->replaceAllUsesWith(CreateInBoundsPtrAdd(
        entry.getArg(workspace), getInt64(reserve_workspace(kernel_.properties, bytes))));
    variable->eraseFromParent();
  }
}

void entry_builder::copy_region(llvm::BasicBlock& start, llvm::ArrayRef<llvm::BasicBlock*> stops,
                                llvm::function_ref<void(llvm::BasicBlock*)> leave) {
  llvm::SmallSetVector<llvm::BasicBlock*, 16> region;
  region.insert(&start);
  for (unsigned next = 0; next < region.size(); ++next)
    for (llvm::BasicBlock* successor : llvm::successors(region[next]))
      if (!llvm::is_contained(stops, successor)) region.insert(successor);

  llvm::ValueToValueMapTy copies;
  for (auto [parameter, value] : llvm::zip(item.args(), arguments_)) copies[&parameter] = value;
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  for (llvm::BasicBlock* original : region) {
    blocks.push_back(llvm::CloneBasicBlock(original, copies, "", &entry));
    copies[original] = blocks.back();
    for (llvm::PHINode& phi : blocks.back()->phis())
      phi.removeIncomingValueIf(
          [&](unsigned edge) { return !region.contains(phi.getIncomingBlock(edge)); }, false);
  }
  llvm::remapInstructionsInBlocks(blocks, copies);

  CreateBr(blocks.front());
  llvm::BasicBlock* after = create_block("region.end");
  for (auto [original, copy] : llvm::zip(region, blocks)) {
    llvm::BasicBlock* next = original->getSingleSuccessor();
    if (!llvm::succ_empty(original) && !llvm::is_contained(stops, next)) continue;
    copy->getTerminator()->eraseFromParent();
    SetInsertPoint(copy);
    if (leave) leave(next);
    CreateBr(after);
  }
  SetInsertPoint(after);
}

void entry_builder::repeat(llvm::Value* begin, llvm::Value* end, std::uint64_t step,
                           llvm::function_ref<void(llvm::Value*)> body) {
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* top = create_block("loop");
  CreateBr(top);
  SetInsertPoint(top);
  llvm::PHINode* index = CreatePHI(getInt64Ty(), 2, "index");
  index->addIncoming(begin, before);
  body(index);
  llvm::Value* next = CreateNUWAdd(index, getInt64(step));
  index->addIncoming(next, GetInsertBlock());
  llvm::BasicBlock* after = create_block("loop.end");
  CreateCondBr(CreateICmpULT(next, end), top, after);
  SetInsertPoint(after);
}

void entry_builder::when(llvm::Value* condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock* then = create_block("then");
  llvm::BasicBlock* after = create_block("then.end");
  CreateCondBr(condition, then, after);
  SetInsertPoint(then);
  body();
  CreateBr(after);
  SetInsertPoint(after);
}

entry_builder::odometer::odometer(entry_builder& builder, llvm::Value* linear,
                                  llvm::ArrayRef<llvm::Value*> extents)
    : builder_(builder), extents_(extents) {
  for (const auto [axis, extent] : llvm::enumerate(extents)) {
    digits_.push_back(create_variable(builder.entry, builder.getInt64Ty()));
    const bool wraps = axis + 1 < extents.size();
    builder.CreateStore(wraps ? builder.CreateURem(linear, extent) : linear, digits_.back());
    if (wraps) linear = builder.CreateUDiv(linear, extent);
  }
}

llvm::Value* entry_builder::odometer::read(unsigned axis) const {
  return axis < digits_.size() ? builder_.read(digits_[axis]) : builder_.getInt64(0);
}

void entry_builder::odometer::advance() {
  llvm::Value* carry = builder_.getTrue();
  for (unsigned axis = 0; axis < digits_.size(); ++axis) {
    llvm::Value* next =
        builder_.CreateNUWAdd(read(axis), builder_.CreateZExt(carry, builder_.getInt64Ty()));
    if (axis + 1 < digits_.size()) {
      carry = builder_.CreateICmpEQ(next, extents_[axis]);
      next = builder_.CreateSelect(carry, builder_.getInt64(0), next);
    }
    builder_.CreateStore(next, digits_[axis]);
  }
}

llvm::BasicBlock* entry_builder::create_block(const llvm::Twine& name) {
  return llvm::BasicBlock::Create(getContext(), name, &entry);
}

llvm::Value* entry_builder::read(llvm::AllocaInst* variable) {
  return CreateLoad(variable->getAllocatedType(), variable);
}

void entry_builder::finish() {
  CreateRetVoid();
  replace_entry(kernel_, &entry);
}

}  // namespace spoke::cpu
