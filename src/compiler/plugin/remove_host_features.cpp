#include "compiler/plugin/remove_host_features.hpp"

#include <optional>
#include <string>

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/restrict.hpp"
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

llvm::AttributeList without_host_attributes(llvm::LLVMContext& context,
                                            llvm::AttributeList attributes) {
  using enum llvm::Attribute::AttrKind;
  llvm::AttrBuilder portable(context);
  for (const auto kind : {AlwaysInline, Convergent, Memory, MustProgress, NoReturn, WillReturn})
    if (attributes.hasFnAttr(kind)) portable.addAttribute(attributes.getFnAttr(kind));
  for (const llvm::StringRef kind : {device_has_annotation, external_annotation})
    if (attributes.hasFnAttr(kind)) portable.addAttribute(attributes.getFnAttr(kind));
  if (attributes.hasFnAttr(restrict_attribute)) portable.addAttribute(restrict_attribute);
  portable.addAttribute(NoUnwind);
  return attributes.removeFnAttributes(context).addFnAttributes(context, portable);
}

void remove_exception_handling(llvm::Function& function) {
  for (llvm::BasicBlock& block : function)
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
      llvm::changeToCall(invoke);
  function.setPersonalityFn(nullptr);
}

std::string text_of(const llvm::Value* argument) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(argument))
    return std::to_string(number->getZExtValue());
  llvm::StringRef text;
  return llvm::getConstantStringInfo(argument, text) ? text.str() : "?";
}

std::string assertion_message(const llvm::CallInst& call, unsigned file, unsigned line,
                              unsigned condition) {
  return text_of(call.getArgOperand(file)) + ":" + text_of(call.getArgOperand(line)) +
         ": assertion '" + text_of(call.getArgOperand(condition)) + "' failed";
}

// The standard library reports misuse through functions such as std::__throw_out_of_range.
std::optional<llvm::StringRef> exception_thrown_by(llvm::StringRef callee) {
  std::size_t length = 0;
  if (!callee.consume_front("_ZSt") || callee.consumeInteger(10, length)) return std::nullopt;
  llvm::StringRef name = callee.take_front(length);
  if (!name.consume_front("__throw_")) return std::nullopt;
  name.consume_back("_fmt");
  return name;
}

// What to say if `call` ends the program.
std::optional<std::string> failure_message(const llvm::CallInst& call, llvm::StringRef callee) {
  if (callee == "__assert_fail" && call.arg_size() == 4) return assertion_message(call, 1, 2, 0);
  if (callee == "_ZSt21__glibcxx_assert_failPKciS0_S0_") return assertion_message(call, 0, 1, 3);
  std::string what;
  if (callee == "abort")
    what = "abort() was called";
  else if (callee == "_ZSt9terminatev")
    what = "std::terminate() was called";
  else if (callee == "llvm.trap" || callee == "llvm.debugtrap")
    what = "a trap was reached";
  else if (const auto exception = exception_thrown_by(callee))
    what = "the standard library would have thrown std::" + exception->str();
  else
    return std::nullopt;
  const llvm::DILocation* location = call.getDebugLoc().get();
  if (location == nullptr) return what;
  return line_of(*location) + ": " + what;
}

void replace_with_failure(llvm::CallInst& call, const std::string& message) {
  llvm::IRBuilder<> builder(&call);
  call_builtin(builder, builtin::fail, builder.getVoidTy(),
               {builder.CreateGlobalString(message, "failure")})
      ->setDoesNotReturn();
  llvm::changeToUnreachable(&call);
}

// Makes the check that leads to `handler` pass. Deleting the call alone would turn a check that
// does not recover into an assumption.
void bypass_sanitizer_check(llvm::CallInst& handler) {
  llvm::BasicBlock* failure = handler.getParent();
  for (llvm::BasicBlock* checker : llvm::predecessors(failure)) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(checker->getTerminator());
    if (!branch || !branch->isConditional() ||
        !branch->hasMetadata(llvm::LLVMContext::MD_nosanitize))
      continue;
    llvm::Value* check = branch->getCondition();
    branch->setCondition(
        llvm::ConstantInt::getBool(handler.getContext(), branch->getSuccessor(0) != failure));
    llvm::RecursivelyDeleteTriviallyDeadInstructions(check);
  }
  handler.eraseFromParent();
}

// Before an indirect call, -fsanitize=function looks for this word ahead of the callee's code.
void bypass_signature_check(llvm::BasicBlock& block) {
  constexpr std::uint32_t signature = 0xC105CAFE;
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (!branch || !branch->isConditional() || !branch->hasMetadata(llvm::LLVMContext::MD_nosanitize))
    return;
  auto* check = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
  const auto* word = check ? llvm::dyn_cast<llvm::ConstantInt>(check->getOperand(1)) : nullptr;
  if (word == nullptr || word->getValue() != signature) return;
  branch->setCondition(llvm::ConstantInt::getFalse(block.getContext()));
  llvm::RecursivelyDeleteTriviallyDeadInstructions(check);
}

bool is_sanitizer_hook(llvm::StringRef name) {
  return name.starts_with("__asan_") || name.starts_with("__sanitizer_");
}

void replace_call(llvm::CallInst& call, llvm::Value* replacement) {
  call.replaceAllUsesWith(replacement);
  call.eraseFromParent();
}

// __printf_chk(flag, format, ...) is _FORTIFY_SOURCE's printf.
void replace_checked_printf(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  const llvm::FunctionCallee printf = call.getModule()->getOrInsertFunction(
      "printf", llvm::FunctionType::get(call.getType(), builder.getPtrTy(), true));
  const llvm::SmallVector<llvm::Value*> arguments(llvm::drop_begin(call.args()));
  replace_call(call, builder.CreateCall(printf, arguments));
}

// Kernels round to nearest and never trap, whatever -frounding-math or -ftrapping-math say.
void replace_constrained(llvm::ConstrainedFPIntrinsic& call, llvm::StringRef name) {
  using llvm::Instruction;
  llvm::IRBuilder<> builder(&call);
  const llvm::SmallVector<llvm::Value*> operands(call.arg_begin(),
                                                 call.arg_begin() + call.getNonMetadataArgCount());
  if (const auto* compare = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    return replace_call(call,
                        builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]));
  name.consume_front("llvm.experimental.constrained.");
  name = name.split('.').first;
  for (unsigned opcode = Instruction::BinaryOpsBegin; opcode < Instruction::CastOpsEnd; ++opcode) {
    if (name != Instruction::getOpcodeName(opcode)) continue;
    return replace_call(call, Instruction::isCast(opcode)
                                  ? builder.CreateCast(static_cast<Instruction::CastOps>(opcode),
                                                       operands[0], call.getType())
                                  : builder.CreateNAryOp(opcode, operands));
  }
  const auto plain = llvm::Intrinsic::lookupIntrinsicID(("llvm." + name).str());
  replace_call(call, builder.CreateIntrinsic(call.getType(), plain, operands));
}

void rewrite_call(llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  const llvm::StringRef name = callee ? callee->getName() : "";
  if (builtin_of(call) == builtin::on_device)
    llvm::replaceAndRecursivelySimplify(&call, llvm::ConstantInt::get(call.getType(), 1));
  else if (name.starts_with("__ubsan_handle_") || name == "llvm.ubsantrap")
    bypass_sanitizer_check(call);
  else if (name.starts_with("llvm.instrprof.") || (call.use_empty() && is_sanitizer_hook(name)))
    call.eraseFromParent();
  else if (name == "__printf_chk")
    replace_checked_printf(call);
  else if (auto* constrained = llvm::dyn_cast<llvm::ConstrainedFPIntrinsic>(&call))
    replace_constrained(*constrained, name);
  else if (const auto message = failure_message(call, name))
    replace_with_failure(call, *message);
}

void remove_host_metadata(llvm::Function& function) {
  llvm::DISubprogram* subprogram = function.getSubprogram();
  function.clearMetadata();
  function.setSubprogram(subprogram);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    instruction.setMetadata(llvm::LLVMContext::MD_nosanitize, nullptr);
    instruction.setMetadata("srcloc", nullptr);
  }
}

}  // namespace

void remove_host_features(llvm::Function& function) {
  if (function.isIntrinsic()) return;
  llvm::LLVMContext& context = function.getContext();
  function.setAttributes(without_host_attributes(context, function.getAttributes()));
  if (function.isDeclaration()) {
    if (const auto which = builtin_of(function)) set_builtin_attributes(function, *which);
    return;
  }
  function.setSection("");
  function.setAlignment(llvm::MaybeAlign());
  remove_exception_handling(function);

  // Rewriting one call may delete others.
  llvm::SmallVector<llvm::WeakVH> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      call->setAttributes(without_host_attributes(context, call->getAttributes()));
      calls.emplace_back(call);
    }
  for (llvm::Value* call : calls)
    if (call != nullptr) rewrite_call(*llvm::cast<llvm::CallInst>(call));

  for (llvm::BasicBlock& block : function) {
    bypass_signature_check(block);
    llvm::ConstantFoldTerminator(&block);
  }
  llvm::removeUnreachableBlocks(function);
  remove_host_metadata(function);
}

}  // namespace spoke::plugin
