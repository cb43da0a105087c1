#include <set>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/common_steps.hpp"
#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/leader_sections.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "support/error.hpp"
#include "support/ptx_entry.hpp"

namespace spoke {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::CallInst;
using llvm::Instruction;

// PTX can declare no more.
constexpr std::uint64_t max_static_shared_bytes = 48 << 10;

using value_set = llvm::SmallPtrSet<const llvm::Value*, 16>;

// The blocks that can follow any of `starts`, by way of those in `through` alone.
block_set after(const block_set& starts, const block_set& through) {
  block_set found;
  for (BasicBlock* start : starts) found.insert_range(llvm::successors(start));
  for (std::size_t next = 0; next < found.size(); ++next)
    if (through.contains(found[next])) found.insert_range(llvm::successors(found[next]));
  return found;
}

block_set after(BasicBlock* start, const block_set& through) {
  block_set starts;
  starts.insert(start);
  return after(starts, through);
}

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

// What follows a block's last side effect need not be left to the leader.
void split_after_effects(const block_set& group_scope) {
  for (BasicBlock* block : group_scope)
    for (Instruction& instruction : llvm::reverse(*block)) {
      if (!instruction.mayHaveSideEffects()) continue;
      if (!llvm::isa<llvm::UnreachableInst>(block->getTerminator()))
        block->splitBasicBlock(instruction.getNextNode());
      break;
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
    if (!group_scope.contains(block)) continue;
    for (Instruction& instruction : llvm::make_early_inc_range(*block))
      if (can_move(instruction) && llvm::all_of(instruction.operand_values(), is_available)) {
        if (llvm::isa<llvm::LoadInst>(instruction)) instruction.dropUBImplyingAttrsAndMetadata();
        instruction.moveBefore(start.getTerminator()->getIterator());
      }
  }
}

// Puts each value that leaves its block in a private variable, so that blocks can be copied.
value_set demote_values(llvm::ArrayRef<BasicBlock*> blocks) {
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
  value_set variables;
  for (Instruction* value : values) variables.insert(llvm::DemoteRegToStack(*value));
  for (llvm::PHINode* phi : phis) variables.insert(llvm::DemotePHIToStack(phi));
  variables.erase(nullptr);
  return variables;
}

// Decides which blocks of the group's scope every work-item runs, and which only the leader.
class division_of_work {
 public:
  division_of_work(const block_set& group_scope, const value_set& demoted) : demoted_(demoted) {
    for (BasicBlock* block : group_scope) {
      for (Instruction& instruction : *block) {
        if (is_private_access(instruction)) continue;
        if (instruction.mayHaveSideEffects()) with_effects_.insert(block);
        if (instruction.mayReadFromMemory()) with_reads_.insert(block);
      }
      ahead_[block] = after(block, group_scope);
    }
    for (BasicBlock* block : group_scope) (is_common(block) ? common_ : for_leader_).insert(block);
  }

  const block_set& common() const { return common_; }
  const block_set& for_leader() const { return for_leader_; }
  bool reads_memory(BasicBlock* block) const { return with_reads_.contains(block); }

  // Whether the kernel ends from here on with no more to do.
  bool is_idle(BasicBlock* block) const {
    const auto found = ahead_.find(block);
    return found != ahead_.end() && !leads_to_effects(block) &&
           llvm::all_of(found->second, [&](BasicBlock* next) { return ahead_.contains(next); });
  }

  leader_section section_from(BasicBlock* start) const {
    leader_section section;
    section.blocks.insert(start);
    for (BasicBlock* block : after(start, for_leader_))
      (for_leader_.contains(block) ? section.blocks : section.exits).insert(block);
    section.is_last = llvm::all_of(section.exits, [&](BasicBlock* exit) { return is_idle(exit); });
    for (BasicBlock* block : section.blocks)
      for (Instruction& instruction : *block)
        if (llvm::isa<llvm::StoreInst>(instruction) && is_private_access(instruction))
          section.values.insert(llvm::cast<AllocaInst>(instruction.getOperand(1)));
    return section;
  }

 private:
  bool is_private_access(Instruction& instruction) const {
    return demoted_.contains(llvm::getLoadStorePointerOperand(&instruction));
  }

  bool leads_to_effects(BasicBlock* block) const {
    return with_effects_.contains(block) ||
           llvm::any_of(ahead_.find(block)->second,
                        [&](BasicBlock* next) { return with_effects_.contains(next); });
  }

  // The pairs that can come next from here on; null stands for the kernel's end.
  std::set<BasicBlock*> destinations(BasicBlock* block) const {
    const auto found = ahead_.find(block);
    if (found == ahead_.end()) return {block};
    std::set<BasicBlock*> ends;
    if (llvm::isa<llvm::ReturnInst>(block->getTerminator())) ends.insert(nullptr);
    for (BasicBlock* next : found->second) {
      if (!ahead_.contains(next))
        ends.insert(next);
      else if (llvm::isa<llvm::ReturnInst>(next->getTerminator()))
        ends.insert(nullptr);
    }
    return ends;
  }

  // The leader keeps whole loops and branches to itself, as each handover costs a barrier. But a
  // branch that chooses among pairs is better taken by all, than reported through memory.
  bool is_common(BasicBlock* block) const {
    if (!ahead_.contains(block) || !leads_to_effects(block)) return true;
    const auto lies_ahead = [&](BasicBlock* from, BasicBlock* to) {
      return ahead_.find(from)->second.contains(to);
    };
    for (BasicBlock* effect : with_effects_)
      if (effect == block || (lies_ahead(block, effect) && lies_ahead(effect, block))) return false;
    if (BasicBlock* next = block->getUniqueSuccessor()) return is_common(next);
    const std::set<BasicBlock*> all = destinations(block);
    return llvm::any_of(llvm::successors(block), [&](BasicBlock* next) {
      const std::set<BasicBlock*> some = destinations(next);
      return !some.empty() && some != all;
    });
  }

  const value_set& demoted_;
  block_set with_effects_;
  block_set with_reads_;
  llvm::DenseMap<BasicBlock*, block_set> ahead_;  // of each block, up to the starts of pairs
  block_set common_;
  block_set for_leader_;
};

// Gives the leader its sections, and puts a barrier wherever someone could overwrite what a slower
// work-item has yet to read.
void hand_out(llvm::Function& entry, const division_of_work& work, leader_sections& sections) {
  block_set outside_sections;
  for (BasicBlock& block : entry)
    if (!work.for_leader().contains(&block)) outside_sections.insert(&block);
  llvm::MapVector<BasicBlock*, leader_section> found;
  for (BasicBlock* block : outside_sections)
    for (BasicBlock* next : llvm::successors(block))
      if (work.for_leader().contains(next) && !found.contains(next))
        found[next] = work.section_from(next);

  block_set readers;
  for (BasicBlock* block : work.common()) {
    if (work.reads_memory(block)) readers.insert(block);
    for (Instruction& instruction : *block)
      if (llvm::isa<llvm::LoadInst>(instruction)) mark_same_in_group(instruction);
  }
  const block_set after_reads = after(readers, work.common());
  for (const auto& [start, section] : found)
    for (BasicBlock* exit : section.exits)
      if (work.common().contains(exit)) readers.insert(exit);
  const block_set after_reads_or_sections = after(readers, work.common());

  for (CallInst* end : calls_to(group_builtin::end_items, entry)) {
    llvm::IRBuilder<> builder(end);
    if (!work.is_idle(end->getParent()->getSingleSuccessor())) add_group_barrier(builder);
    end->eraseFromParent();
  }
  for (CallInst* begin : calls_to(group_builtin::begin_items, entry)) {
    llvm::IRBuilder<> builder(begin);
    if (after_reads.contains(begin->getParent())) add_group_barrier(builder);
    begin->eraseFromParent();
  }
  for (const auto& [start, section] : found) {
    BasicBlock* copy = sections.add(section);
    llvm::IRBuilder<> builder(copy, copy->begin());
    if (after_reads_or_sections.contains(start)) add_group_barrier(builder);
    for (BasicBlock* block : outside_sections)
      block->getTerminator()->replaceSuccessorWith(start, copy);
  }
}

// A collective of the work-group takes some of what PTX can declare, and so does NVIDIA's OpenCL.
std::uint64_t limit_in_ptx(kernel_module& kernel) {
  if (kernel.request.target.format == code_format::opencl_ptx)
    return max_static_shared_bytes - 1024;
  for (const builtin which :
       {builtin::broadcast, builtin::reduce, builtin::inclusive_scan, builtin::exclusive_scan})
    for (const CallInst* call : calls_to(which, *kernel.entry))
      if (scope_of(*call) != abi::scope::sub_group)
        return max_static_shared_bytes - ptx_collective_bytes;
  return max_static_shared_bytes;
}

void reserve_local_memory(kernel_module& kernel) {
  std::uint64_t bytes = 0;
  constexpr llvm::Align usual = llvm::Align::Constant<16>();
  for (const llvm::GlobalVariable& variable : kernel.module->globals())
    if (variable.getAddressSpace() == group_space)  // with room for padding in any order
      bytes += llvm::alignTo(kernel.module->getDataLayout()
                                 .getTypeAllocSize(variable.getValueType())
                                 .getFixedValue(),
                             usual) +
               std::max(variable.getAlign().valueOrOne(), usual).value() - usual.value();
  const code_format format = kernel.request.target.format;
  if (bytes != 0 && (format == code_format::ptx || format == code_format::opencl_ptx) &&
      bytes > limit_in_ptx(kernel))
    fail(error_kind::build,
         "the variables of its work-group take {} bytes; on an NVIDIA GPU they can take at most "
         "{}. Use a local_accessor for large arrays",
         bytes, limit_in_ptx(kernel));
  kernel.properties.reserved_local_bytes += llvm::alignTo(bytes, abi::builtin_memory_alignment);
}

}  // namespace

void run_group_scope_once(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const auto marks = calls_to(group_builtin::group_scope, entry);
  if (marks.empty()) return reserve_local_memory(kernel);
  for (CallInst* mark : marks) mark->eraseFromParent();

  // The entry block keeps the private variables, and gains what every work-item computes.
  BasicBlock& start = entry.getEntryBlock();
  BasicBlock* first = start.splitBasicBlock(start.begin(), "group");
  for (Instruction& instruction : llvm::make_early_inc_range(*first))
    if (llvm::isa<AllocaInst>(instruction))
      instruction.moveBefore(start.getTerminator()->getIterator());
  erase_barriers(blocks_of_group_scope(entry));
  split_after_effects(blocks_of_group_scope(entry));
  block_set group_scope = blocks_of_group_scope(entry);
  group_scope.remove(&start);
  hoist_invariants(entry, group_scope);
  const value_set demoted = demote_values(group_scope.getArrayRef());
  leader_sections sections(entry);
  hand_out(entry, division_of_work(group_scope, demoted), sections);

  llvm::EliminateUnreachableBlocks(entry);
  run_llvm_passes(kernel, "function(sroa,simplifycfg,adce)");
  sections.erase_unread_slots();
  run_llvm_passes(kernel, "function(adce),globaldce");
  reserve_local_memory(kernel);
}

}  // namespace spoke
