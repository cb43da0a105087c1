// `choose_late_atomics` and `combine_atomics`.
#include <map>

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/memory_facts.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/vector_access.hpp"
#include "compiler/cpu/widen/vector_builder.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {
namespace {

using llvm::AtomicRMWInst;
using llvm::Instruction;

llvm::SyncScope::ID late_scope(const llvm::Function& function) {
  return function.getContext().getOrInsertSyncScopeID("spoke-late");
}

bool is_shared_atomic(const Instruction& instruction) {
  return instruction.isAtomic() &&
         llvm::getAtomicSyncScopeID(&instruction) != llvm::SyncScope::SingleThread;
}

// Anything else might wait for another thread, which in turn waits for a late update.
bool is_mere_update(const Instruction& instruction) {
  const auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction);
  return update != nullptr && update->use_empty() && !update->isVolatile() &&
         update->getOrdering() == llvm::AtomicOrdering::Monotonic && combining_operation(*update);
}

// A pointer from any other place might lead to local or private memory.
bool is_global(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects, nullptr, 0);
  return llvm::all_of(objects, [](const llvm::Value* object) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(object);
    return llvm::isa<llvm::Constant>(object) ||
           (load != nullptr && load->hasMetadata(llvm::LLVMContext::MD_invariant_load));
  });
}

// Beyond a barrier, `later` may belong to another work-item, so whole objects are compared.
bool could_notice(const AtomicRMWInst& update, const Instruction& later, bool has_barriers,
                  const memory_facts& facts) {
  if (!later.mayReadOrWriteMemory() || builtin_of(later) || llvm::isa<llvm::FenceInst>(later) ||
      later.hasMetadata(llvm::LLVMContext::MD_invariant_load))
    return false;
  const std::optional<llvm::MemoryLocation> place = llvm::MemoryLocation::getOrNone(&later);
  if (!place) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&later);
    return call == nullptr || !call->onlyAccessesInaccessibleMemory();
  }
  if (!may_be_global(place->Ptr)) return false;
  const auto* other = llvm::dyn_cast<AtomicRMWInst>(&later);
  if (other && other->getOperation() == update.getOperation() &&
      other->getType() == update.getType())
    return false;  // these share a table
  if (!llvm::isPotentiallyReachable(&update, &later, nullptr, &facts.dominators(), &facts.loops()))
    return false;
  llvm::MemoryLocation updated = llvm::MemoryLocation::get(&update);
  if (has_barriers) updated.Size = llvm::LocationSize::beforeOrAfterPointer();
  llvm::BatchAAResults aliases(facts.aliases());
  aliases.enableCrossIterationMode();
  return !aliases.isNoAlias(updated, *place);
}

// A list of addresses with their totals, and an index into it by the address's low bits. An entry
// of the index counts only if the list agrees, so neither is ever cleared.
//
// A total of floating-point numbers rounds differently from adding them one by one. So those are
// also added in order to a copy of the variable, which takes its place unless another thread has
// changed it meanwhile. For that, no address may be listed twice. That costs more than it saves
// if addresses seldom recur, so the list then serves for a while as a plain queue.
class update_table {
 public:
  update_table(kernel_module& kernel, const AtomicRMWInst& model)
      : kind_(model.getOperation()),
        operation_(*combining_operation(model)),
        type_(model.getType()),
        builder_(&*kernel.entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        rounds_(type_->isFloatingPointTy()),
        entry_type_(llvm::ArrayType::get(builder_.getInt64Ty(), rounds_ ? 4 : 2)),
        length_(create_variable(*kernel.entry, builder_.getInt64Ty(), "updates")),
        hits_(create_variable(*kernel.entry, builder_.getInt64Ty(), "hits")),
        queue_fills_(create_variable(*kernel.entry, builder_.getInt64Ty(), "queue_fills")) {
    const auto reserve = [&](std::uint64_t bytes) {
      llvm::Value* workspace = kernel.entry->getArg(kernel.entry->arg_size() - 1);
      return builder_.CreateInBoundsPtrAdd(
          workspace, builder_.getInt64(reserve_workspace(kernel.properties, bytes)));
    };
    index_ = reserve(capacity * sizeof(std::uint16_t));
    list_ = reserve(capacity * entry_type_->getNumElements() * sizeof(std::uint64_t));
    for (llvm::Value* count : {length_, hits_, queue_fills_})
      builder_.CreateStore(builder_.getInt64(0), count);
  }

  void take(AtomicRMWInst& update) {
    llvm::Value* address = update.getPointerOperand();
    builder_.SetInsertPoint(&update);
    llvm::Type* position_type = builder_.getInt16Ty();
    llvm::Value* slot = builder_.CreateGEP(position_type, index_, slot_of(address));
    llvm::Value* position = builder_.CreateAnd(
        builder_.CreateZExt(read_any(position_type, slot), builder_.getInt64Ty()), capacity - 1);
    // The last entry is never listed, as a full list is applied at once.
    position = builder_.CreateSelect(is_queue(), builder_.getInt64(capacity - 1), position);
    llvm::Value* length = read(length_);
    llvm::Value* is_listed = builder_.CreateICmpULT(position, length);
    llvm::Value* listed = read_any(builder_.getPtrTy(), field(position, place));
    Instruction* found = nullptr;
    Instruction* missing = nullptr;
    llvm::SplitBlockAndInsertIfThenElse(
        builder_.CreateAnd(is_listed, builder_.CreateICmpEQ(listed, address)), update.getIterator(),
        &found, &missing);

    llvm::Value* operand = update.getValOperand();
    const auto accumulate = [&](llvm::Value* sum) {
      builder_.CreateStore(combine(builder_, operation_, builder_.CreateLoad(type_, sum), operand),
                           sum);
    };
    builder_.SetInsertPoint(found);
    accumulate(field(position, total));
    if (rounds_) {
      accumulate(field(position, copy));
      builder_.CreateStore(builder_.CreateAdd(read(hits_), builder_.getInt64(1)), hits_);
      builder_.SetInsertPoint(missing);
      llvm::Value* is_taken =
          builder_.CreateAnd(is_listed, builder_.CreateICmpEQ(slot_of(listed), slot_of(address)));
      Instruction* taken = nullptr;
      Instruction* free = nullptr;
      llvm::SplitBlockAndInsertIfThenElse(is_taken, missing->getIterator(), &taken, &free);
      builder_.SetInsertPoint(taken);
      update_memory(address, operand);
      missing = free;
    }
    builder_.SetInsertPoint(missing);
    builder_.CreateStore(builder_.CreateTrunc(length, position_type), slot);
    append(length, address, operand);
    length = builder_.CreateAdd(length, builder_.getInt64(1));
    builder_.CreateStore(length, length_);
    Instruction* applied =
        apply_if(builder_.CreateICmpEQ(length, builder_.getInt64(capacity)), *missing);
    if (rounds_) plan_next_fill(*applied);
    update.eraseFromParent();
  }

  void apply_before(Instruction& end) {
    builder_.SetInsertPoint(&end);
    apply_if(builder_.CreateIsNotNull(read(length_)), end);
  }

 private:
  enum part : std::uint8_t { place, total, original, copy };

  static constexpr auto relaxed = llvm::AtomicOrdering::Monotonic;
  static constexpr std::uint64_t capacity = 16384;
  static constexpr std::uint64_t fetched_ahead = 16;
  static constexpr std::uint64_t fills_as_queue = 32;

  llvm::Value* read(llvm::Value* count) {
    return builder_.CreateLoad(builder_.getInt64Ty(), count);
  }

  llvm::Value* is_queue() {
    return rounds_ ? builder_.CreateIsNotNull(read(queue_fills_)) : builder_.getFalse();
  }

  void plan_next_fill(Instruction& before) {
    builder_.SetInsertPoint(&before);
    llvm::Value* was_wasted = builder_.CreateICmpULT(read(hits_), builder_.getInt64(capacity / 4));
    llvm::Value* fresh =
        builder_.CreateSelect(was_wasted, builder_.getInt64(fills_as_queue), builder_.getInt64(0));
    llvm::Value* left = builder_.CreateSub(read(queue_fills_), builder_.getInt64(1));
    builder_.CreateStore(builder_.CreateSelect(is_queue(), left, fresh), queue_fills_);
    builder_.CreateStore(builder_.getInt64(0), hits_);
  }

  llvm::Value* read_any(llvm::Type* type, llvm::Value* address) {
    return builder_.CreateFreeze(builder_.CreateLoad(type, address));
  }

  llvm::Value* field(llvm::Value* position, part which) {
    return builder_.CreateGEP(entry_type_, list_, {position, builder_.getInt32(which)});
  }

  // Neighbouring elements never collide. The high bits part arrays a power of two apart.
  llvm::Value* slot_of(llvm::Value* address) {
    llvm::Value* element =
        builder_.CreateLShr(builder_.CreatePtrToInt(address, builder_.getInt64Ty()),
                            llvm::Log2_32(type_->getScalarSizeInBits() / 8));
    return builder_.CreateAnd(
        builder_.CreateAdd(element, builder_.CreateLShr(element, llvm::Log2_64(capacity))),
        capacity - 1);
  }

  // A locked instruction waits for its cache line alone, so lines are asked for beforehand.
  // Returns the place just after the totals are applied.
  Instruction* apply_if(llvm::Value* condition, Instruction& before) {
    Instruction* then = llvm::SplitBlockAndInsertIfThen(
        condition, before.getIterator(), false,
        llvm::MDBuilder(before.getContext()).createUnlikelyBranchWeights());
    builder_.SetInsertPoint(then);
    llvm::Value* length = read(length_);
    builder_.CreateStore(builder_.getInt64(0), length_);
    const auto [body, position] =
        llvm::SplitBlockAndInsertSimpleForLoop(length, then->getIterator());
    builder_.SetInsertPoint(body);
    llvm::Value* ahead = builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, builder_.CreateAdd(position, builder_.getInt64(fetched_ahead)),
        builder_.CreateSub(length, builder_.getInt64(1)));
    llvm::Type* pointer = builder_.getPtrTy();
    prefetch(builder_, builder_.CreateLoad(pointer, field(ahead, place)), true);
    llvm::Value* address = builder_.CreateLoad(pointer, field(position, place));
    if (rounds_) {
      Instruction* queued = nullptr;
      Instruction* combined = nullptr;
      llvm::SplitBlockAndInsertIfThenElse(is_queue(), body, &queued, &combined);
      builder_.SetInsertPoint(queued);
      update_memory(address, builder_.CreateLoad(type_, field(position, total)));
      builder_.SetInsertPoint(combined);
      llvm::Type* bits = builder_.getIntNTy(type_->getScalarSizeInBits());
      llvm::Value* expected = builder_.CreateLoad(bits, field(position, original));
      llvm::Value* outcome = builder_.CreateAtomicCmpXchg(
          address, expected, builder_.CreateLoad(bits, field(position, copy)), {}, relaxed,
          relaxed);
      builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfElse(
          builder_.CreateExtractValue(outcome, 1), combined->getIterator(), false));
    }
    update_memory(address, builder_.CreateLoad(type_, field(position, total)));
    return then;
  }

  void update_memory(llvm::Value* address, llvm::Value* operand) {
    builder_.CreateAtomicRMW(kind_, address, operand, {}, relaxed);
  }

  void append(llvm::Value* position, llvm::Value* address, llvm::Value* operand) {
    builder_.CreateStore(address, field(position, place));
    builder_.CreateStore(operand, field(position, total));
    if (!rounds_) return;
    llvm::LoadInst* now = builder_.CreateLoad(
        type_, builder_.CreateSelect(is_queue(), field(position, total), address));
    now->setAtomic(relaxed);
    builder_.CreateStore(now, field(position, original));
    builder_.CreateStore(combine(builder_, operation_, now, operand), field(position, copy));
  }

  AtomicRMWInst::BinOp kind_;
  abi::operation operation_;
  llvm::Type* type_;
  llvm::IRBuilder<> builder_;
  bool rounds_;
  llvm::ArrayType* entry_type_;
  llvm::AllocaInst* length_;
  llvm::AllocaInst* hits_;
  llvm::AllocaInst* queue_fills_;
  llvm::Value* index_;
  llvm::Value* list_;
};

}  // namespace

void choose_late_atomics(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  if (!kernel.request.target.vectorize) return;
  llvm::SmallVector<AtomicRMWInst*> updates;
  bool has_barriers = false;
  for (Instruction& instruction : llvm::instructions(item)) {
    has_barriers |= builtin_of(instruction).has_value();
    if (instruction.isVolatile()) return;
    if (!is_shared_atomic(instruction)) continue;
    if (!is_mere_update(instruction)) return;
    updates.push_back(llvm::cast<AtomicRMWInst>(&instruction));
  }
  if (updates.empty()) return;
  // Such a kernel's records take all of the workspace that follows them.
  if (has_barriers && kernel.request.variant.local_size[0] == 0) return;
  const memory_facts facts(item);
  // All or none, so that no update overtakes another of its kind.
  for (const AtomicRMWInst* update : updates)
    if (!is_global(update->getPointerOperand()) ||
        llvm::any_of(llvm::instructions(item), [&](const Instruction& later) {
          return could_notice(*update, later, has_barriers, facts);
        }))
      return;
  for (AtomicRMWInst* update : updates) update->setSyncScopeID(late_scope(item));
  remark(kernel, "each thread combines its atomic updates");
}

void combine_atomics(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  llvm::SmallVector<AtomicRMWInst*> updates;
  llvm::SmallVector<Instruction*> ends;
  for (Instruction& instruction : llvm::instructions(entry)) {
    if (llvm::isa<llvm::ReturnInst>(instruction)) ends.push_back(&instruction);
    if (llvm::getAtomicSyncScopeID(&instruction) != late_scope(entry)) continue;
    // An update whose result is a constant may have become an exchange, which absorbs all others.
    auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction);
    if (update != nullptr && combining_operation(*update))
      updates.push_back(update);
    else
      llvm::setAtomicSyncScopeID(&instruction, llvm::SyncScope::System);
  }
  llvm::SmallVector<std::unique_ptr<update_table>> tables;
  std::map<std::pair<AtomicRMWInst::BinOp, llvm::Type*>, update_table*> by_kind;
  for (AtomicRMWInst* update : updates) {
    update_table*& table = by_kind[{update->getOperation(), update->getType()}];
    if (table == nullptr)
      table = tables.emplace_back(std::make_unique<update_table>(kernel, *update)).get();
    table->take(*update);
  }
  for (Instruction* end : ends)
    for (const auto& table : tables) table->apply_before(*end);
  if (!tables.empty()) entry.addFnAttr("target-features", "+prfchw");
}

}  // namespace spoke::cpu
