#include <algorithm>
#include <bit>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/jit/loop_analysis.hpp"
#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

using llvm::Instruction;
using llvm::Loop;
using loop_set = llvm::SmallSetVector<Loop*, 8>;

// In instructions, after unrolling. They were chosen on an H100.
constexpr std::uint64_t max_whole_loop = 3000;
constexpr std::uint64_t max_partial_body = 320;
constexpr std::uint64_t max_growth_for_arrays = 12000;
constexpr std::uint64_t max_growth = 24000;

constexpr unsigned max_call_depth = 5;
constexpr std::uint64_t max_copies = 32;
constexpr std::uint64_t max_trips_of_unknown_loop = 8;

// Of all arrays together. More would fit in a thread's 255 registers, but leave few threads
// running.
constexpr std::uint64_t max_array_bytes = 448;

std::uint64_t size_when_inlined(const llvm::Function& function, unsigned depth);

// The driver expands divisions and roots.
std::uint64_t weight_of(const Instruction& instruction, unsigned depth = max_call_depth) {
  if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0)) ? 0 : 1;
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    if (intrinsic->getIntrinsicID() == llvm::Intrinsic::nvvm_sqrt_rn_f) return 8;
    return intrinsic->isAssumeLikeIntrinsic() ? 0 : 1;
  }
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::Function* callee = call->getCalledFunction();
    return callee == nullptr || depth == 0 ? 8 : size_when_inlined(*callee, depth - 1);
  }
  if (instruction.getOpcode() == Instruction::FDiv) return 8;
  return llvm::isa<llvm::PHINode, llvm::CastInst, llvm::GetElementPtrInst, llvm::BranchInst>(
             instruction)
             ? 0
             : 1;
}

// The math library's functions are still calls.
std::uint64_t size_when_inlined(const llvm::Function& function, unsigned depth) {
  std::uint64_t size = 1;
  for (const Instruction& instruction : llvm::instructions(function))
    size += weight_of(instruction, depth);
  return size;
}

bool is_convergent(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->isConvergent();
}

class planner {
 public:
  explicit planner(llvm::Function& entry) : entry_(entry), analysis_(entry) {}

  void plan() {
    const auto inner_first = llvm::to_vector(llvm::reverse(analysis_.loops.getLoopsInPreorder()));
    for (Loop* loop : inner_first)
      if (is_asked_whole(*loop) && analysis_.evolution.getSmallConstantTripCount(loop) != 0)
        whole_.insert(loop);
    rolled_size_ = whole_size();
    move_arrays_to_registers();
    for (Loop* loop : inner_first) {
      if (whole_.contains(loop) || !is_free(*loop) || !ends_up_innermost(*loop)) continue;
      const unsigned trips = analysis_.evolution.getSmallConstantTripCount(loop);
      if (trips == 0 || trips > max_whole_trips || trips * body_size(*loop) > max_whole_loop ||
          !add(loop, max_growth))
        unroll_partly(*loop, trips);
    }
    for (Loop* loop : whole_)
      if (is_free(*loop)) llvm::addStringMetadataToLoop(loop, "llvm.loop.unroll.full", 1);
  }

 private:
  using address_map = llvm::MapVector<const llvm::AllocaInst*, llvm::SmallVector<llvm::Value*>>;

  static bool is_free(const Loop& loop) {
    return llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified;
  }

  static bool is_asked_whole(const Loop& loop) {
    return llvm::hasUnrollTransformation(&loop) == llvm::TM_ForcedByUser &&
           !llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  }

  address_map private_addresses() const {
    address_map found;
    for (Instruction& instruction : llvm::instructions(entry_))
      if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
        if (const auto* array =
                llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0)))
          found[array].push_back(address);
    return found;
  }

  // One index that stays unknown keeps the whole array in memory.
  void move_arrays_to_registers() {
    std::uint64_t all_bytes = 0;
    llvm::SmallVector<loop_set> needs;
    for (const auto& [array, addresses] : private_addresses()) {
      const auto bytes = array->getAllocationSize(entry_.getDataLayout());
      loop_set needed;
      if (!bytes || *bytes > max_array_bytes || !become_constants(addresses, needed)) continue;
      all_bytes += *bytes;
      needs.push_back(std::move(needed));
    }
    if (all_bytes > max_array_bytes) return;
    for (const loop_set& needed : needs) add(needed.getArrayRef(), max_growth_for_arrays);
  }

  // Whether `values` depend on nothing but the counters of short loops, which it adds to `needed`.
  bool become_constants(llvm::ArrayRef<llvm::Value*> values, loop_set& needed) {
    llvm::SmallSetVector<llvm::Value*, 32> reached(values.begin(), values.end());
    for (unsigned next = 0; next < reached.size(); ++next) {
      if (llvm::isa<llvm::Constant, llvm::AllocaInst>(reached[next])) continue;
      auto* instruction = llvm::dyn_cast<Instruction>(reached[next]);
      if (instruction == nullptr || !folds(*instruction)) return false;
      reached.insert_range(instruction->operand_values());
      if (!llvm::isa<llvm::PHINode>(instruction) || instruction->getNumOperands() == 1) continue;

      Loop* loop = analysis_.loops.getLoopFor(instruction->getParent());
      if (loop == nullptr || loop->getHeader() != instruction->getParent()) return false;
      llvm::Value* test = loop->getLatchCmpInst();
      if (test == nullptr || most_trips(*loop) == 0 || !(is_free(*loop) || is_asked_whole(*loop)))
        return false;
      reached.insert(test);
      needed.insert(loop);
    }
    return true;
  }

  static bool folds(const Instruction& instruction) {
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(
          llvm::getUnderlyingObject(load->getPointerOperand(), 0));
      return table != nullptr && table->isConstant();
    }
    return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst,
                     llvm::GetElementPtrInst, llvm::FreezeInst, llvm::PHINode,
                     llvm::MinMaxIntrinsic>(instruction);
  }

  bool add(llvm::ArrayRef<Loop*> loops, std::uint64_t allowed_growth) {
    const std::size_t before = whole_.size();
    whole_.insert_range(loops);
    if (whole_size() <= rolled_size_ + allowed_growth) return true;
    while (whole_.size() > before) whole_.pop_back();
    return false;
  }

  // LLVM and the driver do well with a loop of unknown length, unless it is very short.
  void unroll_partly(Loop& loop, unsigned trips) {
    if (llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
          return llvm::any_of(*block, is_convergent);
        }))
      return;
    const std::uint64_t room = std::min(max_copies, max_partial_body / body_size(loop));
    const std::uint64_t most = most_trips(loop);
    const std::uint64_t copies = trips != 0 ? std::bit_floor(room)
                                 : most <= std::min(room, max_trips_of_unknown_loop) ? most
                                                                                     : 0;
    if (copies > 1) llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
  }

  bool ends_up_innermost(const Loop& loop) const {
    return llvm::all_of(loop.getSubLoops(), [&](Loop* inner) {
      return whole_.contains(inner) && ends_up_innermost(*inner);
    });
  }

  std::uint64_t most_trips(const Loop& loop) {
    return analysis_.evolution.getSmallConstantMaxTripCount(&loop);
  }

  std::uint64_t own_size(const llvm::BasicBlock& block) {
    const auto [entry, is_new] = block_sizes_.try_emplace(&block, 0);
    if (is_new)
      for (const Instruction& instruction : block) entry->second += weight_of(instruction);
    return entry->second;
  }

  // Of the blocks directly in `loop`, or outside all loops, and of the loops in it as planned.
  template <typename Blocks>
  std::uint64_t size_of(const Loop* loop, Blocks&& blocks, llvm::ArrayRef<Loop*> inner_loops) {
    std::uint64_t size = 1;
    for (const llvm::BasicBlock* block : blocks)
      if (analysis_.loops.getLoopFor(block) == loop) size += own_size(*block);
    for (Loop* inner : inner_loops)
      size = llvm::SaturatingMultiplyAdd(whole_.contains(inner) ? most_trips(*inner) : 1,
                                         body_size(*inner), size);
    return std::min<std::uint64_t>(size, UINT32_MAX);
  }

  std::uint64_t body_size(const Loop& loop) {
    return size_of(&loop, loop.blocks(), loop.getSubLoops());
  }

  std::uint64_t whole_size() {
    return size_of(nullptr, llvm::make_pointer_range(entry_), analysis_.loops.getTopLevelLoops());
  }

  llvm::Function& entry_;
  loop_analysis analysis_;
  llvm::DenseMap<const llvm::BasicBlock*, std::uint64_t> block_sizes_;
  loop_set whole_;  // to be unrolled completely
  std::uint64_t rolled_size_ = 0;
};

}  // namespace

void plan_unrolling(kernel_module& kernel) { planner(*kernel.entry).plan(); }

}  // namespace spoke::nvptx
