#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {
namespace {

using value_set = llvm::SmallSetVector<const llvm::Value*, 32>;

constexpr std::size_t max_terms = 8;

// A wrong guess costs only speed.
value_set guess_what_varies(llvm::Function& kernel) {
  value_set varying;
  for (const builtin which : {builtin::global_id, builtin::local_id})
    for (const llvm::CallInst* call : calls_to(which, kernel))
      if (axis_of(*call) == 0) varying.insert(call);
  for (unsigned next = 0; next < varying.size(); ++next)
    varying.insert_range(varying[next]->users());
  return varying;
}

struct term {
  llvm::Value* value;
  bool is_subtracted;
};

// Takes what all lanes share off `sum`, and returns the rest.
llvm::Value* take_shared_terms(llvm::Value* sum, const value_set& varying,
                               llvm::SmallVectorImpl<term>& shared) {
  using namespace llvm::PatternMatch;
  for (llvm::Value *left = nullptr, *right = nullptr;; sum = left) {
    if (shared.size() == max_terms) return sum;
    const bool adds = match(sum, m_NSWAdd(m_Value(left), m_Value(right)));
    if (!adds && !match(sum, m_NSWSub(m_Value(left), m_Value(right)))) return sum;
    if (adds && varying.contains(right)) std::swap(left, right);
    if (varying.contains(right)) return sum;
    shared.push_back({right, !adds});
  }
}

}  // namespace

void split_sums(kernel_module& kernel) {
  if (!kernel.request.target.vectorize) return;
  const value_set varying = guess_what_varies(*kernel.entry);
  for (llvm::Instruction& cast : llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    if (!llvm::isa<llvm::SExtInst>(cast) || !cast.getType()->isIntegerTy(64) ||
        !varying.contains(&cast))
      continue;
    llvm::SmallVector<term> shared;
    llvm::Value* own = take_shared_terms(cast.getOperand(0), varying, shared);
    if (shared.empty() || !llvm::isa<llvm::TruncInst>(own)) continue;
    llvm::IRBuilder<> builder(&cast);
    llvm::Value* sum = builder.CreateSExt(own, cast.getType());
    for (const term& each : llvm::reverse(shared)) {
      llvm::Value* wide = builder.CreateSExt(each.value, cast.getType());
      sum = each.is_subtracted ? builder.CreateNSWSub(sum, wide) : builder.CreateNSWAdd(sum, wide);
    }
    cast.replaceAllUsesWith(sum);
  }
}

}  // namespace spoke::cpu
