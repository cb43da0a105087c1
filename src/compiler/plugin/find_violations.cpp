#include "compiler/plugin/find_violations.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/ir/math_functions.hpp"
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/symbols.hpp"
#include "support/link_request.hpp"

namespace spoke::plugin {
namespace {

using problem = std::optional<std::string>;

constexpr const char* throws = "a kernel cannot throw an exception; write an error code to memory";
constexpr const char* allocates =
    "a kernel cannot allocate or free memory; allocate it on the host, as with sycl::malloc_device";
constexpr const char* uses_types = "a kernel cannot use run-time type information";
constexpr const char* sizes_array =
    "a kernel cannot have a variable-length array; give it a constant size";
constexpr const char* takes_varargs =
    "a kernel cannot call a C-style variadic function; use a variadic template";

struct forbidden_symbol {
  llvm::StringRef prefix;
  const char* message;
};

constexpr auto forbidden_symbols = std::to_array<forbidden_symbol>({
    {"__cxa_allocate_exception", throws},
    {"__cxa_throw", throws},
    {"__cxa_rethrow", throws},
    {"_Znw", allocates},
    {"_Zna", allocates},
    {"_Zdl", allocates},
    {"_Zda", allocates},
    {"__dynamic_cast", uses_types},
    {"_ZTI", uses_types},
    {"_ZTVN10__cxxabiv1", uses_types},
    {"_ZGV", "a kernel cannot initialise a static variable at run time; make it constexpr"},
    {"_ZTH", "a kernel cannot use a thread_local variable; capture its value"},
    {"llvm.stacksave", sizes_array},
    {"llvm.va_start", takes_varargs},
});

problem check_symbol(llvm::StringRef symbol) {
  for (const forbidden_symbol& forbidden : forbidden_symbols)
    if (symbol.starts_with(forbidden.prefix)) return forbidden.message;
  for (const llvm::StringRef allocator : {"malloc", "calloc", "realloc", "aligned_alloc", "free"})
    if (symbol == allocator) return allocates;
  return std::nullopt;
}

std::string quoted(const llvm::Value& global) {
  return "'" + readable_name(global.getName()) + "'";
}

problem check_declaration(const llvm::Function& callee) {
  const llvm::StringRef name = callee.getName();
  if (problem found = check_symbol(name)) return found;
  if (callee.isTargetIntrinsic())
    return "a kernel cannot use the processor-specific instruction " + quoted(callee);
  if (is_group_builtin(name)) return std::nullopt;
  if (callee.isIntrinsic() || builtin_of(callee) || find_math_function(name) || name == "printf" ||
      callee.hasFnAttribute(external_annotation))
    return std::nullopt;
  return "a kernel cannot call " + quoted(callee) +
         ", which has no definition in this file; define it in a header, or declare it "
         "SYCL_EXTERNAL";
}

problem check_variable(const llvm::GlobalVariable& variable) {
  if (problem found = check_symbol(variable.getName())) return found;
  if (variable.hasInitializer() || variable.getName().starts_with(constant_symbol_prefix))
    return std::nullopt;
  if (variable.isThreadLocal())
    return "a kernel cannot use the thread_local variable " + quoted(variable) +
           "; capture its value";
  if (variable.isConstant())
    return "a kernel cannot use " + quoted(variable) +
           ", which has no definition in this file; define it here or capture its value";
  return "a kernel cannot use the variable " + quoted(variable) +
         ", which is not a compile-time constant; make it constexpr or capture its value";
}

problem check_constant(const llvm::Constant& constant,
                       llvm::SmallPtrSetImpl<const llvm::Constant*>& seen) {
  if (llvm::isa<llvm::ConstantData>(constant) || !seen.insert(&constant).second)
    return std::nullopt;
  if (llvm::isa<llvm::BlockAddress>(constant)) return "a kernel cannot take the address of a label";
  if (llvm::isa<llvm::Function>(constant))
    return "a kernel cannot keep a pointer to the function " + quoted(constant) +
           "; use a lambda or a template argument";
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant))
    if (problem found = check_variable(*variable)) return found;
  for (const llvm::Value* operand : constant.operands())
    if (problem found = check_constant(*llvm::cast<llvm::Constant>(operand), seen)) return found;
  return std::nullopt;
}

bool is_wider_than_double(const llvm::Value* value) {
  const llvm::Type* type = value->getType()->getScalarType();
  return type->isX86_FP80Ty() || type->isFP128Ty();
}

// Looks at the instruction alone, not into the body that it may call.
problem check_instruction(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (is_wider_than_double(&instruction) ||
      llvm::any_of(instruction.operand_values(), is_wider_than_double))
    return "a kernel cannot use long double or __float128; use double";
  if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
    if (!slot->isStaticAlloca()) return sizes_array;
  if (call && call->isInlineAsm()) return "a kernel cannot use inline assembly";

  llvm::SmallPtrSet<const llvm::Constant*, 8> seen;
  for (const llvm::Use& operand : instruction.operands()) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(operand.get());
    if (constant == nullptr || (call && call->isCallee(&operand))) continue;
    if (problem found = check_constant(*constant, seen)) return found;
  }
  if (call == nullptr) return std::nullopt;
  const llvm::Function* callee = call->getCalledFunction();
  if (callee == nullptr)
    return "a kernel cannot call a virtual function or through a function pointer; name the "
           "function, or use a lambda or a template argument";
  return callee->isDeclaration() ? check_declaration(*callee) : std::nullopt;
}

class search {
 public:
  explicit search(llvm::DenseSet<const llvm::Function*>& sound) : sound_(sound) {}

  bool is_sound(const llvm::Function& function) {
    if (sound_.contains(&function)) return true;
    if (!visited_.insert(&function).second) return false;
    bool all_sound = true;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      chain_.push_back(&instruction);
      if (!is_sound(instruction)) all_sound = false;
      chain_.pop_back();
    }
    if (all_sound) sound_.insert(&function);
    return all_sound;
  }

  std::vector<violation> take_violations() { return std::move(violations_); }

 private:
  bool is_sound(const llvm::Instruction& instruction) {
    if (problem found = check_instruction(instruction)) return refuse(std::move(*found));
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration()) return true;
    if (llvm::any_of(chain_, [&](const auto* link) { return link->getFunction() == callee; }))
      return refuse("a kernel cannot use recursion, as " + quoted(*callee) + " does; use a loop");
    return is_sound(*callee);
  }

  bool refuse(std::string message) {
    violations_.push_back({std::move(message), chain_});
    return false;
  }

  llvm::DenseSet<const llvm::Function*>& sound_;
  llvm::DenseSet<const llvm::Function*> visited_;
  std::vector<const llvm::Instruction*> chain_;
  std::vector<violation> violations_;
};

}  // namespace

std::vector<violation> find_violations(const llvm::Function& entry,
                                       llvm::DenseSet<const llvm::Function*>& sound) {
  search from_entry(sound);
  from_entry.is_sound(entry);
  return from_entry.take_violations();
}

}  // namespace spoke::plugin
