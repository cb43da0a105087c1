#include "compiler/cpu/joint_rows.hpp"

#include <bit>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/flow_graph.hpp"

namespace spoke::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

constexpr unsigned max_rows = 4;
constexpr unsigned max_instructions = 380;

bool is_prefetch(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::prefetch;
}

bool is_buffer_access(const Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

bool leaves_a_trace(const Instruction& instruction) {
  return instruction.mayHaveSideEffects() && !is_prefetch(instruction) &&
         !is_buffer_access(instruction);
}

// Which blocks the rows share, and which values there each row has for itself.
struct row_analysis {
  explicit row_analysis(llvm::Function& item) : graph(item) {
    for (const llvm::Loop* loop : graph.loops())
      shared_blocks.insert_range(llvm::inverse_depth_first(loop->getHeader()));
    find_early_tests();
    own.insert(argument(item, parameter::y));
    for (std::size_t known = 0; known != own.size();) {
      known = own.size();
      for (const BasicBlock* block : graph.blocks())
        for (const Instruction& instruction : *block)
          if (reads_own(instruction) && !early_tests.contains(&instruction))
            own.insert(&instruction);
    }
  }

  bool reads_own(const Instruction& instruction) const {
    return llvm::any_of(instruction.operands(),
                        [&](const llvm::Value* operand) { return own.contains(operand); });
  }

  void find_early_tests() {
    llvm::DenseSet<const BasicBlock*> too_late;
    for (const BasicBlock* block : graph.blocks()) {
      bool is_late = too_late.contains(block) || graph.loops().getLoopFor(block) != nullptr;
      for (const Instruction& instruction : *block) {
        is_late |= leaves_a_trace(instruction);
        if (!is_late && llvm::isa<llvm::CmpInst>(instruction)) early_tests.insert(&instruction);
      }
      if (is_late) too_late.insert_range(llvm::successors(block));
    }
  }

  // Rows share private memory, which is harmless only for the passing contents of a lane buffer.
  bool allows(const Instruction& instruction) const {
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      return is_transient(*variable);
    if (!shared_blocks.contains(instruction.getParent())) return true;
    if (instruction.isTerminator() || is_buffer_access(instruction))
      return !own.contains(&instruction);
    return !instruction.isAtomic() && !instruction.isVolatile() &&
           (!leaves_a_trace(instruction) ||
            llvm::isa<llvm::StoreInst, llvm::IntrinsicInst>(instruction));
  }

  flow_graph graph;
  llvm::DenseSet<const BasicBlock*> shared_blocks;
  llvm::DenseSet<const Instruction*> early_tests;
  llvm::DenseSet<const llvm::Value*> own;
};

// As many as leave a quarter of the registers free; 1 if the loops share no vector loads.
unsigned rows_that_pay(const row_analysis& rows, const compile_target& target) {
  const unsigned register_bits = native_width(target) * 32;
  const unsigned registers = register_bits == 512 ? 24 : 12;
  unsigned count = max_rows;
  bool shares_loads = false;
  for (const llvm::Loop* loop : rows.graph.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    std::uint64_t bits = register_bits;
    for (const llvm::PHINode& phi : loop->getHeader()->phis())
      if (rows.own.contains(&phi) && phi.getType()->isVectorTy())
        bits += phi.getDataLayout().getTypeSizeInBits(phi.getType());
    count = std::min<unsigned>(count, registers / (bits / register_bits));
    for (const BasicBlock* block : loop->blocks())
      shares_loads |= llvm::any_of(*block, [&](const Instruction& instruction) {
        return instruction.getType()->isVectorTy() && instruction.mayReadFromMemory() &&
               !rows.own.contains(&instruction);
      });
  }
  return shares_loads ? std::bit_floor(std::max(count, 1U)) : 1;
}

class row_joiner {
 public:
  row_joiner(llvm::Function& item, const row_analysis& rows, unsigned count)
      : item_(item), rows_(rows), builder_(item.getContext()), copies_(count) {}

  joint_rows run() {
    BasicBlock* start = create_block("rows");
    refusal_ = create_block("rows.refusal");
    llvm::IRBuilder<>(refusal_).CreateUnreachable();
    builder_.SetInsertPoint(start);
    llvm::Value* y = argument(item_, parameter::y);
    for (const auto [row, copy] : llvm::enumerate(copies_))
      copy[y] = builder_.CreateAdd(y, builder_.getInt64(row), "", true, true);

    llvm::SmallVector<BasicBlock*> shared;
    llvm::copy_if(rows_.graph.blocks(), std::back_inserter(shared),
                  [&](const BasicBlock* block) { return rows_.shared_blocks.contains(block); });
    for (BasicBlock* block : shared) starts_[block] = create_block(block->getName());
    builder_.CreateBr(starts_[shared.front()]);
    for (BasicBlock* block : shared) copy_shared(*block);
    for (const auto& [phi, row] : phis_)
      for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge) {
        phi->setIncomingValue(edge, in_row(phi->getIncomingValue(edge), row));
        phi->setIncomingBlock(edge, ends_[phi->getIncomingBlock(edge)]);
      }
    return {static_cast<unsigned>(copies_.size()), start, refusal_};
  }

 private:
  BasicBlock* create_block(const llvm::Twine& name) {
    return BasicBlock::Create(item_.getContext(), name, &item_);
  }

  llvm::Value* in_row(llvm::Value* original, unsigned row) const {
    llvm::Value* copy = copies_[row].lookup(original);
    return copy != nullptr ? copy : original;
  }

  Instruction* copy_for_row(const Instruction& original, unsigned row) {
    Instruction* copy = builder_.Insert(original.clone(), original.getName());
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(copy))
      phis_.emplace_back(phi, row);
    else
      for (llvm::Use& operand : copy->operands()) operand.set(in_row(operand, row));
    return copy;
  }

  llvm::Value* agree_on(const Instruction& test) {
    llvm::Value* first = builder_.CreateFreeze(copy_for_row(test, 0));
    llvm::Value* differs = llvm::Constant::getNullValue(test.getType());
    for (unsigned row = 1; row < copies_.size(); ++row)
      differs = builder_.CreateOr(
          differs, builder_.CreateXor(first, builder_.CreateFreeze(copy_for_row(test, row))));
    if (test.getType()->isVectorTy()) differs = builder_.CreateOrReduce(differs);
    BasicBlock* apart = create_block("rows.apart");
    BasicBlock* together = create_block("rows.together");
    builder_.CreateCondBr(differs, apart, together);
    llvm::IRBuilder<>(apart).CreateBr(refusal_);
    builder_.SetInsertPoint(together);
    return first;
  }

  void copy_shared(BasicBlock& block) {
    builder_.SetInsertPoint(starts_[&block]);
    for (Instruction& original : llvm::drop_end(block)) {
      if (llvm::isa<llvm::AllocaInst>(original)) continue;
      llvm::Value* common = nullptr;
      if (!rows_.own.contains(&original))
        common = rows_.reads_own(original) ? agree_on(original) : copy_for_row(original, 0);
      for (const auto [row, copy] : llvm::enumerate(copies_))
        copy[&original] = common != nullptr ? common : copy_for_row(original, row);
    }
    Instruction* branch = copy_for_row(*block.getTerminator(), 0);
    ends_[&block] = branch->getParent();
    for (unsigned side = 0; side < branch->getNumSuccessors(); ++side) {
      BasicBlock* next = branch->getSuccessor(side);
      branch->setSuccessor(side,
                           starts_.contains(next) ? starts_[next] : finish_rows(block, *next));
    }
  }

  // What follows the loops runs for one row after another.
  BasicBlock* finish_rows(BasicBlock& from, BasicBlock& rest) {
    BasicBlock* first = create_block("row");
    BasicBlock* landing = first;
    const llvm::SmallVector<BasicBlock*> originals(llvm::depth_first(&rest));
    for (const auto& known : copies_) {
      llvm::ValueToValueMapTy map;
      for (const auto& [original, copy] : known) map[original] = copy;
      map[&from] = landing;
      llvm::SmallVector<BasicBlock*> blocks;
      for (BasicBlock* original : originals) {
        map[original] = blocks.emplace_back(llvm::CloneBasicBlock(original, map, "", &item_));
        for (llvm::PHINode& phi : blocks.back()->phis())
          phi.removeIncomingValueIf(
              [&](unsigned edge) {
                const BasicBlock* source = phi.getIncomingBlock(edge);
                return !llvm::is_contained(originals, source) &&
                       (source != &from || original != &rest);
              },
              false);
      }
      llvm::remapInstructionsInBlocks(blocks, map);
      llvm::IRBuilder<>(landing).CreateBr(blocks.front());
      landing = create_block("row");
      for (BasicBlock* block : blocks)
        if (llvm::succ_empty(block)) {
          block->getTerminator()->eraseFromParent();
          llvm::IRBuilder<>(block).CreateBr(landing);
        }
    }
    llvm::IRBuilder<>(landing).CreateRetVoid();
    return first;
  }

  llvm::Function& item_;
  const row_analysis& rows_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::DenseMap<const llvm::Value*, llvm::Value*>> copies_;
  llvm::DenseMap<const BasicBlock*, BasicBlock*> starts_;
  llvm::DenseMap<const BasicBlock*, BasicBlock*> ends_;
  llvm::SmallVector<std::pair<llvm::PHINode*, unsigned>> phis_;
  BasicBlock* refusal_ = nullptr;
};

}  // namespace

std::optional<joint_rows> join_rows(llvm::Function& item, const compile_target& target) {
  if (item.getInstructionCount() > max_instructions) return std::nullopt;
  const row_analysis rows(item);
  const unsigned count = rows_that_pay(rows, target);
  if (count == 1 || !llvm::all_of(llvm::instructions(item), [&](const Instruction& instruction) {
        return rows.allows(instruction);
      }))
    return std::nullopt;
  return row_joiner(item, rows, count).run();
}

}  // namespace spoke::cpu
