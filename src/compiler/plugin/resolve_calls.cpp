#include "compiler/plugin/resolve_calls.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/plugin/remove_long_double.hpp"

namespace spoke::plugin {
namespace {

// These stop recursion through function pointers, and kernels that grow out of bounds.
constexpr int max_rounds = 16;
constexpr int max_inlined_calls = 100'000;
constexpr std::size_t max_recursive_calls = 32;
constexpr int max_calls_from_recursion = 5'000;

llvm::SmallVector<llvm::CallBase*> calls_in(llvm::Function& function) {
  llvm::SmallVector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
  return calls;
}

bool is_recursive(llvm::Function& function) {
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const llvm::CallBase* call : calls_in(*reached[next])) {
      llvm::Function* callee = call->getCalledFunction();
      if (callee == &function) return true;
      if (callee != nullptr) reached.insert(callee);
    }
  return false;
}

class inliner {
 public:
  explicit inliner(int budget) : budget_(budget) {}

  // Returns whether anything changed.
  bool inline_into(llvm::Function& entry) {
    const int budget_before = budget_;
    llvm::SmallVector<llvm::WeakVH> pending;
    llvm::append_range(pending, calls_in(entry));
    while (!pending.empty() && budget_ > 0) {
      auto* call = llvm::cast_or_null<llvm::CallBase>(pending.pop_back_val());
      llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || !can_inline(*callee)) continue;
      llvm::InlineFunctionInfo info;
      if (!llvm::InlineFunction(*call, info).isSuccess()) continue;
      llvm::append_range(pending, info.InlinedCallSites);
      --budget_;
    }
    return budget_ != budget_before;
  }

 private:
  bool can_inline(llvm::Function& callee) {
    const auto [verdict, is_new] = verdicts_.try_emplace(&callee);
    if (is_new)
      verdict->second = !callee.isDeclaration() &&
                        !callee.getName().starts_with(math_builtin_prefix) && !is_recursive(callee);
    return verdict->second;
  }

  llvm::DenseMap<llvm::Function*, bool> verdicts_;
  int budget_;
};

// None of these passes moves or duplicates a barrier.
void fold(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses) {
  const auto run = [&](auto pass) { analyses.invalidate(entry, pass.run(entry, analyses)); };
  for (int repeat = 0; repeat < 2; ++repeat) {
    run(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
    run(llvm::EarlyCSEPass(/*UseMemorySSA=*/true));
    run(llvm::SCCPPass());
    run(llvm::ADCEPass());
  }
  analyses.clear(entry, entry.getName());
}

void inline_and_fold(llvm::Function& entry, inliner& calls,
                     llvm::FunctionAnalysisManager& analyses) {
  calls.inline_into(entry);
  fold(entry, analyses);
  for (int round = 1; round < max_rounds; ++round) {
    if (!calls.inline_into(entry) && !remove_long_double(entry)) break;
    fold(entry, analyses);
  }
}

llvm::SmallVector<llvm::CallBase*> recursive_calls_in(llvm::Function& entry) {
  llvm::SmallVector<llvm::CallBase*> calls = calls_in(entry);
  llvm::erase_if(calls, [](const llvm::CallBase* call) {
    return call->getCalledFunction() == nullptr || !is_recursive(*call->getCalledFunction());
  });
  return calls;
}

// Shows which loops never start, such as the one in which std::sort splits a long range. Rotation
// leaves a loop alone if it would have to copy a barrier.
void test_loops_on_entry(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses) {
  auto rotation = llvm::createFunctionToLoopPassAdaptor(llvm::LoopRotatePass());
  analyses.invalidate(entry, rotation.run(entry, analyses));
  fold(entry, analyses);
}

// Inlines recursive calls a level at a time, and returns whether constants brought them to an end.
bool unroll_recursion(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses) {
  inliner calls(max_calls_from_recursion);
  std::size_t unrolled = 0;
  for (auto left = recursive_calls_in(entry); !left.empty(); left = recursive_calls_in(entry)) {
    unrolled += left.size();
    if (unrolled > max_recursive_calls) return false;
    for (llvm::CallBase* call : left) {
      llvm::InlineFunctionInfo info;
      llvm::InlineFunction(*call, info);
    }
    inline_and_fold(entry, calls, analyses);
    test_loops_on_entry(entry, analyses);
  }
  return true;
}

// Tried on a copy, so that the error for endless recursion shows the calls as they were written.
bool recursion_ends(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses) {
  llvm::ValueToValueMapTy copies;
  llvm::Function* trial = llvm::CloneFunction(&entry, copies);
  const bool ends = unroll_recursion(*trial, analyses);
  trial->eraseFromParent();
  return ends;
}

llvm::Constant* without_addresses(llvm::Constant* constant) {
  if (llvm::isa<llvm::GlobalValue>(constant))
    return llvm::Constant::getNullValue(constant->getType());
  if (!llvm::isa<llvm::ConstantArray, llvm::ConstantStruct>(constant)) return constant;
  llvm::SmallVector<llvm::Constant*> elements;
  for (llvm::Value* element : constant->operands())
    elements.push_back(without_addresses(llvm::cast<llvm::Constant>(element)));
  if (auto* array = llvm::dyn_cast<llvm::ArrayType>(constant->getType()))
    return llvm::ConstantArray::get(array, elements);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(constant->getType()), elements);
}

}  // namespace

void resolve_calls(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses) {
  inliner calls(max_inlined_calls);
  inline_and_fold(entry, calls, analyses);
  if (!recursive_calls_in(entry).empty() && recursion_ends(entry, analyses))
    unroll_recursion(entry, analyses);
}

void clear_virtual_tables(llvm::Module& device) {
  for (llvm::GlobalVariable& table : device.globals())
    if (table.hasInitializer() &&
        (table.getName().starts_with("_ZTV") || table.getName().starts_with("_ZTC")))
      table.setInitializer(without_addresses(table.getInitializer()));
}

}  // namespace spoke::plugin
