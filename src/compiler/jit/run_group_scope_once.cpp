#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/common_steps.hpp"
#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::CallInst;
using llvm::Instruction;

// PTX can declare no more.
constexpr std::uint64_t max_static_shared_bytes = 47 << 10;

// The group's scope has nobody to wait for.
void erase_barriers(const block_set& group_scope) {
  for (BasicBlock* block : group_scope)
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      const std::optional<builtin> which = builtin_of(instruction);
      if (which == builtin::barrier || instruction.isLifetimeStartOrEnd() ||
          llvm::isa<llvm::NoAliasScopeDeclInst, llvm::AssumeInst>(instruction))
        instruction.eraseFromParent();
      else if (which && llvm::cast<CallInst>(instruction).isConvergent())
        fail(error_kind::build,
             "it calls a group function inside parallel_for_work_group, whose code runs once for "
             "the whole group. Launch it over an nd_range instead");
    }
}

// Moves to the entry block what depends on the launch alone, so that no leader has to pass it on.
void hoist_invariants(llvm::Function& entry, const block_set& group_scope) {
  BasicBlock& start = entry.getEntryBlock();
  const bool closure_is_constant = !writes_to_closure(*entry.getArg(0));
  const auto can_move = [&](const Instruction& instruction) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      return closure_is_constant && load->isSimple() &&
             load->getPointerOperand()->stripInBoundsConstantOffsets() == entry.getArg(0);
    return !instruction.mayReadOrWriteMemory() && llvm::isSafeToSpeculativelyExecute(&instruction);
  };
  const auto is_available = [&](const llvm::Value* operand) {
    const auto* computed = llvm::dyn_cast<Instruction>(operand);
    return computed == nullptr || computed->getParent() == &start;
  };
  for (BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&entry)) {
    if (block == &start || !group_scope.contains(block)) continue;
    for (Instruction& instruction : llvm::make_early_inc_range(*block))
      if (can_move(instruction) && llvm::all_of(instruction.operand_values(), is_available)) {
        if (llvm::isa<llvm::LoadInst>(instruction)) instruction.dropUBImplyingAttrsAndMetadata();
        instruction.moveBefore(start.getTerminator()->getIterator());
      }
  }
}

// Puts each value that leaves its block in a private variable, so that blocks can be copied.
llvm::SmallPtrSet<const llvm::Value*, 16> demote_values(llvm::ArrayRef<BasicBlock*> blocks) {
  llvm::SmallVector<Instruction*> values;
  llvm::SmallVector<llvm::PHINode*> phis;
  for (BasicBlock* block : blocks)
    for (Instruction& value : *block) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&value)) phis.push_back(phi);
      if (llvm::any_of(value.users(), [&](const llvm::User* user) {
            return llvm::isa<llvm::PHINode>(user) ||
                   llvm::cast<Instruction>(user)->getParent() != block;
          }))
        values.push_back(&value);
    }
  llvm::SmallPtrSet<const llvm::Value*, 16> variables;
  for (Instruction* value : values) variables.insert(llvm::DemoteRegToStack(*value));
  for (llvm::PHINode* phi : phis) variables.insert(llvm::DemotePHIToStack(phi));
  variables.erase(nullptr);
  return variables;
}

// All of the group's scope that can run after `previous` and before the next `begin_items`.
struct stretch {
  BasicBlock* previous;  // the entry block, or one with an `end_items`
  block_set blocks;
  block_set exits;                              // each starts with a `begin_items`
  llvm::SmallSetVector<AllocaInst*, 8> values;  // the demoted ones that it sets
  bool has_effects = false;
  bool reads_memory = false;
};

stretch stretch_after(BasicBlock& previous, const block_set& group_scope,
                      const llvm::SmallPtrSetImpl<const llvm::Value*>& demoted) {
  stretch found{&previous, {}, {}, {}};
  found.blocks.insert(previous.getSingleSuccessor());
  for (std::size_t next = 0; next < found.blocks.size(); ++next) {
    for (Instruction& instruction : *found.blocks[next]) {
      llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      if (address == nullptr || !demoted.contains(address)) {
        found.has_effects |= instruction.mayHaveSideEffects();
        found.reads_memory |= instruction.mayReadFromMemory();
      } else if (llvm::isa<llvm::StoreInst>(instruction)) {
        found.values.insert(llvm::cast<AllocaInst>(address));
      }
    }
    for (BasicBlock* successor : llvm::successors(found.blocks[next]))
      (group_scope.contains(successor) ? found.blocks : found.exits).insert(successor);
  }
  return found;
}

void add_barrier(llvm::IRBuilderBase& builder) {
  call_builtin(builder, builtin::barrier, builder.getVoidTy(),
               {builder.getInt32(static_cast<unsigned>(abi::scope::work_group))});
}

class leader_sections {
 public:
  explicit leader_sections(llvm::Function& entry)
      : entry_(entry),
        builder_(entry.getEntryBlock().getTerminator()),
        may_fail_(!calls_to(builtin::fail, entry).empty()),
        exit_slot_(add_slot(builder_.getInt32Ty())) {
    llvm::SmallVector<llvm::Value*> ids;
    for (unsigned axis = 0; axis < 3; ++axis)
      ids.push_back(call_builtin(builder_, builtin::local_id, builder_.getInt64Ty(),
                                 {builder_.getInt32(axis)}));
    is_leader_ = builder_.CreateIsNull(builder_.CreateOr(ids));
  }

  // Exit 0 ends the kernel.
  void add(const stretch& code) {
    BasicBlock* join = new_block("join");
    llvm::ValueToValueMapTy copies;
    for (const auto [index, exit] : llvm::enumerate(code.exits))
      copies[exit] = leave(code, index + 1, join);
    BasicBlock* finish = leave(code, 0, join);

    llvm::SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : code.blocks) {
      blocks.push_back(llvm::CloneBasicBlock(block, copies, ".leader", &entry_));
      copies[block] = blocks.back();
    }
    llvm::remapInstructionsInBlocks(blocks, copies);
    bool returns = false;
    for (BasicBlock* block : blocks)
      if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) {
        llvm::ReplaceInstWithInst(block->getTerminator(), llvm::BranchInst::Create(finish));
        returns = true;
      }

    BasicBlock* start = new_block("leader");
    if (may_fail_) builder_.CreateStore(builder_.getInt32(0), exit_slot_);
    builder_.CreateBr(blocks.front());
    llvm::ReplaceInstWithInst(code.previous->getTerminator(),
                              llvm::BranchInst::Create(start, join, is_leader_));
    follow_leader(code, *join, returns || may_fail_);
  }

  // Once the values are in registers, it shows which of them nobody wants.
  void erase_unread_slots() {
    for (llvm::Constant* slot : slots_)
      if (llvm::all_of(slot->users(), llvm::IsaPred<llvm::StoreInst>))
        while (!slot->use_empty()) llvm::cast<Instruction>(slot->user_back())->eraseFromParent();
  }

 private:
  BasicBlock* new_block(const char* name) {
    builder_.SetInsertPoint(BasicBlock::Create(entry_.getContext(), name, &entry_));
    return builder_.GetInsertBlock();
  }

  llvm::Constant* add_slot(llvm::Type* type) {
    const llvm::DataLayout& layout = entry_.getDataLayout();
    return slots_.emplace_back(add_group_variable(
        *entry_.getParent(), layout.getTypeAllocSize(type), layout.getABITypeAlign(type)));
  }

  // SPIR-V has no booleans in memory.
  llvm::Type* stored_type(const AllocaInst& value) {
    llvm::Type* type = value.getAllocatedType();
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
  }

  llvm::Constant* slot_for(const AllocaInst& value) {
    llvm::Constant*& slot = slot_of_value_[&value];
    if (slot == nullptr) slot = add_slot(stored_type(value));
    return slot;
  }

  BasicBlock* leave(const stretch& code, unsigned exit, BasicBlock* join) {
    BasicBlock* block = new_block("leave");
    if (exit != 0)
      for (AllocaInst* value : code.values)
        builder_.CreateStore(
            builder_.CreateZExt(builder_.CreateLoad(value->getAllocatedType(), value),
                                stored_type(*value)),
            slot_for(*value));
    if (!code.exits.empty()) builder_.CreateStore(builder_.getInt32(exit), exit_slot_);
    builder_.CreateBr(join);
    return block;
  }

  void follow_leader(const stretch& code, BasicBlock& join, bool may_end) {
    BasicBlock* end = new_block("end");
    builder_.CreateRetVoid();
    builder_.SetInsertPoint(&join);
    if (code.exits.empty()) {
      builder_.CreateBr(end);
      return;
    }
    add_barrier(builder_);
    for (AllocaInst* value : code.values)
      builder_.CreateStore(
          builder_.CreateTrunc(builder_.CreateLoad(stored_type(*value), slot_for(*value)),
                               value->getAllocatedType()),
          value);
    llvm::Value* exit = builder_.CreateLoad(builder_.getInt32Ty(), exit_slot_);
    // A leader that has failed writes nothing more, and the rest must not go round for ever.
    if (may_fail_) {
      add_barrier(builder_);
      builder_.CreateStore(builder_.getInt32(0), exit_slot_);
    }
    llvm::SwitchInst* dispatch = builder_.CreateSwitch(exit, may_end ? end : code.exits.back());
    for (const auto [index, block] : llvm::enumerate(code.exits))
      dispatch->addCase(builder_.getInt32(index + 1), block);
  }

  llvm::Function& entry_;
  llvm::IRBuilder<> builder_;
  bool may_fail_;
  llvm::SmallVector<llvm::Constant*> slots_;
  llvm::DenseMap<const AllocaInst*, llvm::Constant*> slot_of_value_;
  llvm::Constant* exit_slot_;
  llvm::Value* is_leader_ = nullptr;
};

void reserve_local_memory(kernel_module& kernel) {
  std::uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : kernel.module->globals())
    if (variable.getAddressSpace() == group_space)  // with room for padding in any order
      bytes += kernel.module->getDataLayout().getTypeAllocSize(variable.getValueType()) +
               variable.getAlign().valueOrOne().value() - 8;
  const code_format format = kernel.request.target.format;
  if ((format == code_format::ptx || format == code_format::opencl_ptx) &&
      bytes > max_static_shared_bytes)
    fail(error_kind::build,
         "the variables of its parallel_for_work_group take {} bytes; on an NVIDIA GPU they can "
         "take at most {}. Use a local_accessor for large arrays",
         bytes, max_static_shared_bytes);
  kernel.properties.reserved_local_bytes += llvm::alignTo(bytes, abi::builtin_memory_alignment);
}

}  // namespace

void run_group_scope_once(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const auto marks = calls_to(group_builtin::group_scope, entry);
  if (marks.empty()) return;
  for (CallInst* mark : marks) mark->eraseFromParent();

  // The entry block keeps the private variables, and gains what every work-item computes.
  BasicBlock& start = entry.getEntryBlock();
  BasicBlock* first = start.splitBasicBlock(start.begin(), "group");
  for (Instruction& instruction : llvm::make_early_inc_range(*first))
    if (llvm::isa<AllocaInst>(instruction))
      instruction.moveBefore(start.getTerminator()->getIterator());
  const block_set group_scope = blocks_of_group_scope(entry);
  erase_barriers(group_scope);
  hoist_invariants(entry, group_scope);
  const auto demoted = demote_values(group_scope.getArrayRef().drop_front());

  std::vector<stretch> stretches = {stretch_after(start, group_scope, demoted)};
  for (CallInst* end : calls_to(group_builtin::end_items, entry)) {
    const stretch& next =
        stretches.emplace_back(stretch_after(*end->getParent(), group_scope, demoted));
    llvm::IRBuilder<> builder(end);
    if (next.has_effects || !next.exits.empty()) add_barrier(builder);
    end->eraseFromParent();
  }

  leader_sections sections(entry);
  block_set follows_reads;  // no work-item may write what a slower one has yet to read
  for (const stretch& each : stretches) {
    if (each.has_effects)
      sections.add(each);
    else if (each.reads_memory)
      follows_reads.insert_range(each.exits);
  }
  for (CallInst* begin : calls_to(group_builtin::begin_items, entry)) {
    llvm::IRBuilder<> builder(begin);
    if (follows_reads.contains(begin->getParent())) add_barrier(builder);
    begin->eraseFromParent();
  }

  llvm::EliminateUnreachableBlocks(entry);
  run_llvm_passes(kernel, "function(sroa,simplifycfg,adce)");
  sections.erase_unread_slots();
  run_llvm_passes(kernel, "function(adce),globaldce");
  reserve_local_memory(kernel);
}

}  // namespace spoke
