#include "compiler/plugin/find_requirements.hpp"

#include <unordered_map>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <sycl/aspect.hpp>

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/read_attributes.hpp"
#include "compiler/plugin/symbols.hpp"
#include "support/link_request.hpp"

namespace spoke::plugin {
namespace {

constexpr std::uint64_t bit_of(sycl::aspect aspect) {
  return std::uint64_t{1} << static_cast<unsigned>(aspect);
}

const llvm::Function* callee_of(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr ? call->getCalledFunction() : nullptr;
}

bool is_printf(const llvm::Value* value) {
  const llvm::Function* callee = callee_of(*value);
  return callee != nullptr && callee->getName() == "printf";
}

// Moving a value does not count, because the host's calling convention passes some small integer
// vectors as doubles. Nor does the double that C makes of a float for printf.
bool computes(const llvm::Instruction& instruction) {
  if (const llvm::Function* callee = callee_of(instruction))
    return callee->isDeclaration() && !callee->hasFnAttribute(external_annotation) &&
           !is_printf(&instruction);
  if (llvm::isa<llvm::FPExtInst>(instruction) && instruction.hasOneUser() &&
      is_printf(instruction.user_back()))
    return false;
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst>(instruction) ||
         (instruction.isCast() && !llvm::isa<llvm::BitCastInst>(instruction));
}

bool is_wide_atomic(const llvm::Instruction& instruction) {
  if (const llvm::Function* callee = callee_of(instruction))
    return callee->getName().starts_with("__spoke_atomic_") && callee->getName().ends_with("64");
  if (!instruction.isAtomic() || llvm::isa<llvm::FenceInst>(instruction)) return false;
  llvm::Type* type = llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)
                         ? llvm::getLoadStoreType(&instruction)
                         : instruction.getOperand(1)->getType();
  return instruction.getDataLayout().getTypeSizeInBits(type) == 64;
}

std::uint64_t aspects_used_by(const llvm::Instruction& instruction) {
  std::uint64_t aspects = is_wide_atomic(instruction) ? bit_of(sycl::aspect::atomic64) : 0;
  if (!computes(instruction)) return aspects;
  const auto add = [&](const llvm::Value* value) {
    const llvm::Type* type = value->getType()->getScalarType();
    if (type->isHalfTy()) aspects |= bit_of(sycl::aspect::fp16);
    if (type->isDoubleTy()) aspects |= bit_of(sycl::aspect::fp64);
  };
  add(&instruction);
  llvm::for_each(instruction.operand_values(), add);
  return aspects;
}

std::uint64_t aspects_declared_by(const llvm::Function& function) {
  return function.getFnAttributeAsParsedInteger(device_has_annotation);
}

struct summary {
  std::uint64_t used = 0;
  std::uint64_t declared = 0;
  llvm::SmallSetVector<const llvm::GlobalValue*, 2> undefined;  // imports and constants
};

// Sums up each function with all that it reaches, once.
class summaries {
 public:
  const summary& of(llvm::Function& function) {
    const auto [place, is_new] = known_.try_emplace(&function);
    summary& result = place->second;
    if (!is_new) return result;
    result.declared = aspects_declared_by(function);
    if (function.isDeclaration() && function.hasFnAttribute(external_annotation))
      result.undefined.insert(&function);
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      result.used |= aspects_used_by(instruction);
    for (llvm::GlobalValue* global : globals_used_by(function)) {
      if (global->getName().starts_with(constant_symbol_prefix)) result.undefined.insert(global);
      auto* callee = llvm::dyn_cast<llvm::Function>(global);
      if (callee == nullptr || callee == &function) continue;
      const summary& inner = of(*callee);
      result.used |= inner.used;
      result.declared |= inner.declared;
      result.undefined.insert_range(inner.undefined);
    }
    return result;
  }

 private:
  std::unordered_map<const llvm::Function*, summary> known_;
};

}  // namespace

void find_declared_aspects(llvm::Module& device, device_code& code) {
  summaries all;
  bool has_any = false;
  for (llvm::Function& function : device) {
    if (!function.hasFnAttribute(device_has_annotation)) continue;
    has_any = true;
    const std::uint64_t unlisted = all.of(function).used & ~aspects_declared_by(function);
    if (unlisted != 0)
      report_warning(function, "'" + readable_name(function.getName()) +
                                   "' uses aspect::" + spell_aspects(unlisted) +
                                   ", which its device_has does not list; add it to the attribute");
  }
  if (has_any)
    for (device_root* root : code.roots())
      root->needs.aspects |= all.of(*root->device_entry).declared;
}

void find_requirements(device_code& code) {
  summaries all;
  llvm::DenseMap<const llvm::GlobalValue*, std::uint32_t> import_positions;
  for (device_root* root : code.roots()) {
    const summary& found = all.of(*root->device_entry);
    root->needs.aspects |= found.used;
    for (const llvm::GlobalValue* global : found.undefined) {
      if (llvm::StringRef name = global->getName(); name.consume_front(constant_symbol_prefix)) {
        root->needs.constants.push_back(std::stoul(name.str()));
        continue;
      }
      const auto [place, is_new] = import_positions.try_emplace(global, code.imports.size());
      if (is_new) code.imports.push_back(global->getName().str());
      root->needs.imports.push_back(place->second);
    }
  }
}

}  // namespace spoke::plugin
