#include <optional>

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

namespace match = llvm::PatternMatch;
using llvm::Value;

constexpr unsigned max_depth = 8;

// start + trip * step, in 64 bits.
struct line {
  Value* start;
  Value* step;
};

class splitter {
 public:
  explicit splitter(llvm::Loop& loop)
      : loop_(loop),
        before_(loop.getHeader()->getContext(),
                llvm::InstSimplifyFolder(loop.getHeader()->getDataLayout())) {
    before_.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
  }

  void split(llvm::GetElementPtrInst& address) {
    Value* narrow = nullptr;
    // An index that is the loop's counter has nothing to split off.
    if (!match::match(address.getOperand(1), match::m_SExtLike(match::m_Value(narrow))) ||
        llvm::isa<llvm::PHINode>(narrow) || is_fixed(narrow) ||
        !is_fixed(address.getPointerOperand()))
      return;
    const std::optional<line> index = line_of(narrow, max_depth);
    if (!index) return;
    llvm::Type* element = address.getSourceElementType();
    Value* first = before_.CreateGEP(element, address.getPointerOperand(), index->start);
    llvm::IRBuilder<> inside(&address);
    address.replaceAllUsesWith(
        inside.CreateGEP(element, first, inside.CreateMul(trip(), index->step)));
    address.eraseFromParent();
  }

 private:
  bool is_fixed(Value* value) {
    bool has_moved = false;
    return loop_.makeLoopInvariant(value, has_moved);
  }

  Value* widen(Value* fixed) { return before_.CreateSExt(fixed, before_.getInt64Ty()); }

  std::optional<line> line_of(Value* value, unsigned depth) {
    if (is_fixed(value)) return line{widen(value), before_.getInt64(0)};
    if (auto* counter = llvm::dyn_cast<llvm::PHINode>(value)) return line_of(*counter);
    if (depth == 0) return std::nullopt;
    Value* left = nullptr;
    Value* right = nullptr;
    const llvm::APInt* shift = nullptr;
    if (match::match(value, match::m_NSWShl(match::m_Value(left), match::m_APInt(shift))))
      return scaled(line_of(left, depth - 1),
                    before_.getInt(llvm::APInt(64, 1) << shift->getLimitedValue(64)));
    if (match::match(value, match::m_NSWMul(match::m_Value(left), match::m_Value(right)))) {
      if (!is_fixed(right)) std::swap(left, right);
      return is_fixed(right) ? scaled(line_of(left, depth - 1), widen(right)) : std::nullopt;
    }
    const bool adds =
        match::match(value, match::m_NSWAddLike(match::m_Value(left), match::m_Value(right)));
    if (!adds && !match::match(value, match::m_NSWSub(match::m_Value(left), match::m_Value(right))))
      return std::nullopt;
    const std::optional<line> first = line_of(left, depth - 1);
    const std::optional<line> second = first ? line_of(right, depth - 1) : std::nullopt;
    if (!first || !second) return std::nullopt;
    const auto operation = adds ? llvm::Instruction::Add : llvm::Instruction::Sub;
    return line{before_.CreateBinOp(operation, first->start, second->start),
                before_.CreateBinOp(operation, first->step, second->step)};
  }

  std::optional<line> line_of(llvm::PHINode& counter) {
    Value* step = nullptr;
    if (counter.getParent() != loop_.getHeader()) return std::nullopt;
    Value* next = counter.getIncomingValueForBlock(loop_.getLoopLatch());
    if (!match::match(next, match::m_CombineAnd(match::m_NSWAdd(match::m_Value(), match::m_Value()),
                                                match::m_c_Add(match::m_Specific(&counter),
                                                               match::m_Value(step)))) ||
        !is_fixed(step))
      return std::nullopt;
    // The first trip must not depend on a step that the source may never work out.
    return line{widen(counter.getIncomingValueForBlock(loop_.getLoopPreheader())),
                widen(llvm::isGuaranteedNotToBePoison(step) ? step : before_.CreateFreeze(step))};
  }

  std::optional<line> scaled(std::optional<line> given, Value* factor) {
    if (!given) return std::nullopt;
    return line{before_.CreateMul(given->start, factor), before_.CreateMul(given->step, factor)};
  }

  Value* trip() {
    if (trip_ != nullptr) return trip_;
    llvm::IRBuilder<> builder(loop_.getHeader(), loop_.getHeader()->begin());
    trip_ = builder.CreatePHI(builder.getInt64Ty(), 2, "trip");
    builder.SetInsertPoint(loop_.getLoopLatch()->getTerminator());
    trip_->addIncoming(builder.getInt64(0), loop_.getLoopPreheader());
    trip_->addIncoming(builder.CreateNUWAdd(trip_, builder.getInt64(1)), loop_.getLoopLatch());
    return trip_;
  }

  llvm::Loop& loop_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> before_;
  llvm::PHINode* trip_ = nullptr;
};

}  // namespace

void split_loop_indices(kernel_module& kernel) {
  const llvm::DominatorTree dominators(*kernel.entry);
  const llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (loop->getLoopPreheader() == nullptr || loop->getLoopLatch() == nullptr) continue;
    llvm::SmallVector<llvm::GetElementPtrInst*> addresses;
    for (llvm::BasicBlock* block : loop->blocks())
      for (llvm::Instruction& instruction : *block)
        if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
            address != nullptr && loops.getLoopFor(block) == loop &&
            address->getNumIndices() == 1 && address->getAddressSpace() == global_space &&
            address->getType()->isPointerTy())
          addresses.push_back(address);
    splitter indices(*loop);
    for (llvm::GetElementPtrInst* address : addresses) indices.split(*address);
  }
}

}  // namespace spoke::nvptx
