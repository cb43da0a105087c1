#include "compiler/jit/stable_rounding.hpp"

#include <array>

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

using place = memory_origin::place;

constexpr auto exact_functions = std::to_array<llvm::StringRef>(
    {"ceil",   "copysign", "fabs",   "fdim",   "floor",     "fma",       "fmax",
     "fmin",   "fmod",     "frexp",  "ilogb",  "ldexp",     "llrint",    "llround",
     "logb",   "lrint",    "lround", "modf",   "nearbyint", "nextafter", "remainder",
     "remquo", "rint",     "round",  "scalbn", "sqrt",      "trunc"});

bool is_loose_product(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fmuladd;
}

bool has_fast_math(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::FPMathOperator>(instruction) &&
         (instruction.hasAllowReassoc() || instruction.hasAllowContract() ||
          instruction.hasAllowReciprocal() || instruction.hasApproxFunc());
}

// Finds the values that no variant can work out at compile time: data from memory, captured
// floating-point numbers, and arithmetic on those. It starts from all values and strikes out.
class run_time_values {
 public:
  run_time_values(const llvm::Function& entry, const argument_uses& uses) : uses_(uses) {
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      find_foldable_stores();
      for (const llvm::Instruction& instruction : llvm::instructions(entry))
        if (contains(&instruction) && !stays(instruction)) {
          foldable_.insert(&instruction);
          has_changed = true;
        }
    }
  }

  bool contains(const llvm::Value* value) const {
    return llvm::isa<llvm::Instruction>(value) && !foldable_.contains(value);
  }

 private:
  // What is stored there may be passed straight to a load.
  void find_foldable_stores() {
    for (const memory_access& access : uses_.accesses()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(access.instruction);
      const bool is_foldable = store != nullptr
                                   ? !contains(store->getValueOperand())
                                   : access.writes && llvm::isa<llvm::CallInst>(access.instruction);
      if (is_foldable && !llvm::is_contained(foldable_stores_, access.origin))
        foldable_stores_.push_back(access.origin);
    }
  }

  bool stays(const llvm::LoadInst& load) const {
    const memory_origin origin = uses_.origin_of(load.getPointerOperand());
    if (origin.where == place::closure) return load.getType()->isFPOrFPVectorTy();
    if (origin.where == place::private_memory || origin.where == place::constant) return false;
    return llvm::none_of(foldable_stores_, [&](const memory_origin& stored) {
      return stored == origin || stored.where == place::unknown || origin.where == place::unknown;
    });
  }

  bool stays(const llvm::Instruction& instruction) const {
    const auto is_contained = [&](const llvm::Value* value) { return contains(value); };
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return stays(*load);
    if (llvm::isa<llvm::SelectInst>(instruction))
      return llvm::all_of(llvm::drop_begin(instruction.operand_values()), is_contained);
    if (llvm::isa<llvm::PHINode>(instruction))
      return llvm::all_of(instruction.operand_values(), is_contained);
    if (llvm::isa<llvm::CastInst, llvm::ExtractElementInst, llvm::FreezeInst>(instruction))
      return contains(instruction.getOperand(0));
    // Unlike an integer, a floating-point number times zero is not known.
    return instruction.getType()->isFPOrFPVectorTy() &&
           llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CallInst>(instruction) &&
           llvm::any_of(instruction.operand_values(), [&](const llvm::Value* operand) {
             return operand->getType()->isFPOrFPVectorTy() && contains(operand);
           });
  }

  const argument_uses& uses_;
  llvm::DenseSet<const llvm::Value*> foldable_;
  llvm::SmallVector<memory_origin> foldable_stores_;
};

// A driver may divide by a constant in another way.
bool depends_on_folding(const llvm::Instruction& instruction, bool is_for_driver) {
  return is_approximation(instruction) || is_loose_product(instruction) ||
         (is_for_driver && instruction.getOpcode() == llvm::Instruction::FDiv);
}

bool may_newly_fold(const llvm::Instruction& instruction, const run_time_values& unknown) {
  const auto may_become_constant = [&](const llvm::Value* operand) {
    return !operand->getType()->isPointerTy() && !llvm::isa<llvm::Constant>(operand) &&
           !unknown.contains(operand);
  };
  if (is_loose_product(instruction))
    return !unknown.contains(instruction.getOperand(0)) &&
           !unknown.contains(instruction.getOperand(1));
  if (instruction.getOpcode() == llvm::Instruction::FDiv && !is_approximation(instruction))
    return may_become_constant(instruction.getOperand(1));
  return llvm::any_of(instruction.operand_values(), may_become_constant);
}

}  // namespace

bool is_approximation(const llvm::Instruction& instruction) {
  if (instruction.hasMetadata(llvm::LLVMContext::MD_fpmath)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return false;
  llvm::StringRef name = call->getCalledOperand()->getName();
  if (name.starts_with(math_builtin_prefix) || name.starts_with("llvm.powi.")) return true;
  if (name.consume_front("llvm.")) name = name.split('.').first;
  const std::optional<math_function> math = find_math_function(name);
  return math && !llvm::is_contained(exact_functions, math->name);
}

std::string_view risk_to_rounding(const kernel_module& kernel, const argument_uses& uses) {
  const bool is_for_driver = kernel.request.target.format == code_format::spirv;
  std::optional<run_time_values> unknown;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.entry)) {
    if (has_fast_math(instruction))
      return "with fast-math or -ffp-contract=fast, other code could round differently";
    if (is_for_driver && is_approximation(instruction))
      return "the driver might choose other routines for its math functions";
    if (!depends_on_folding(instruction, is_for_driver)) continue;
    if (!unknown) unknown.emplace(*kernel.entry, uses);
    if (may_newly_fold(instruction, *unknown))
      return "an operand of inexact math could become a constant, and round differently";
  }
  return {};
}

void count_scalar_math(kernel_module& kernel) {
  if (kernel.properties.math_lanes == 1) return;
  namespace match = llvm::PatternMatch;
  const auto rsqrt = match::m_FDiv(match::m_FPOne(), match::m_Sqrt(match::m_Value()));
  for (const llvm::Instruction& instruction : llvm::instructions(kernel.entry))
    if (!instruction.getType()->isVectorTy() &&
        (is_approximation(instruction) || match::match(&instruction, rsqrt)))
      ++kernel.properties.scalar_math;
}

void fix_contraction(kernel_module& kernel) {
  const compile_target& target = kernel.request.target;
  if (target.format == code_format::spirv) return;  // a device may lack a quick fma
  const bool is_cpu = target.format == code_format::cpu_shared_object;
  for (llvm::Instruction& loose : llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    if (!is_loose_product(loose) || has_fast_math(loose)) continue;
    const bool fuses = !is_cpu || (target.architecture >= "x86-64-v3" &&
                                   loose.getType()->getScalarSizeInBits() >= 32);
    llvm::IRBuilder<> builder(&loose);
    llvm::Value* left = loose.getOperand(0);
    llvm::Value* right = loose.getOperand(1);
    llvm::Value* addend = loose.getOperand(2);
    loose.replaceAllUsesWith(fuses ? builder.CreateFMA(left, right, addend)
                                   : builder.CreateFAdd(builder.CreateFMul(left, right), addend));
    loose.eraseFromParent();
  }
}

}  // namespace spoke
