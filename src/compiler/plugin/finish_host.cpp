#include "compiler/plugin/finish_host.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

// A coverage map names every function that has counters, and is unreadable if one is missing.
bool has_profile_counters(const llvm::GlobalValue& global) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&global);
  return function &&
         llvm::any_of(llvm::instructions(*function), llvm::IsaPred<llvm::InstrProfInstBase>);
}

bool can_erase(const llvm::GlobalValue& global) {
  global.removeDeadConstantUsers();
  const llvm::Comdat* group = global.getComdat();
  return global.use_empty() && (global.isDiscardableIfUnused() || global.isDeclaration()) &&
         (group == nullptr || group->getUsers().size() == 1) && !has_profile_counters(global);
}

// The strongest order is right for every order asked for, and on x86 costs extra only in stores.
constexpr auto strongest = llvm::AtomicOrdering::SequentiallyConsistent;

void return_update(llvm::IRBuilder<>& builder, llvm::Function& body, llvm::Align alignment) {
  using enum abi::operation;
  using rmw = llvm::AtomicRMWInst;
  using table = llvm::SmallVector<std::pair<abi::operation, rmw::BinOp>>;
  const table instructions =
      body.getReturnType()->isFloatingPointTy()
          ? table{{add, rmw::FAdd}, {min, rmw::FMin}, {max, rmw::FMax}, {exchange, rmw::Xchg}}
          : table{{add, rmw::Add},           {min, rmw::Min},           {max, rmw::Max},
                  {unsigned_min, rmw::UMin}, {unsigned_max, rmw::UMax}, {bit_and, rmw::And},
                  {bit_or, rmw::Or},         {bit_xor, rmw::Xor},       {exchange, rmw::Xchg}};
  auto* invalid = llvm::BasicBlock::Create(body.getContext(), "", &body);
  llvm::SwitchInst* choice = builder.CreateSwitch(body.getArg(2), invalid);
  for (const auto& [operation, instruction] : instructions) {
    builder.SetInsertPoint(llvm::BasicBlock::Create(body.getContext(), "", &body));
    choice->addCase(builder.getInt32(static_cast<int>(operation)), builder.GetInsertBlock());
    builder.CreateRet(
        builder.CreateAtomicRMW(instruction, body.getArg(0), body.getArg(1), alignment, strongest));
  }
  builder.SetInsertPoint(invalid);
  builder.CreateUnreachable();
}

void throw_when_called(llvm::IRBuilder<>& builder, llvm::Function& body) {
  builder.CreateCall(body.getParent()->getOrInsertFunction("__spoke_called_on_host",
                                                           builder.getVoidTy(), builder.getPtrTy()),
                     builder.CreateGlobalString(body.getName()));
  builder.CreateUnreachable();
}

void define_group_builtin(llvm::Function& body) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(body.getContext(), "", &body));
  throw_when_called(builder, body);
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
  body.setSubprogram(nullptr);
}

void define_builtin(llvm::Function& body, builtin which) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(body.getContext(), "", &body));
  llvm::Type* result = body.getReturnType();
  const auto aligned = [](llvm::Type* type) {
    return llvm::Align(type->getScalarSizeInBits() / 8);
  };
  switch (which) {
    case builtin::atomic_update:
      return_update(builder, body, aligned(result));
      break;
    case builtin::atomic_load: {
      llvm::LoadInst* load = builder.CreateAlignedLoad(result, body.getArg(0), aligned(result));
      load->setAtomic(strongest);
      builder.CreateRet(load);
      break;
    }
    case builtin::atomic_store:
      builder
          .CreateAlignedStore(body.getArg(1), body.getArg(0), aligned(body.getArg(1)->getType()))
          ->setAtomic(strongest);
      builder.CreateRetVoid();
      break;
    case builtin::atomic_compare_exchange:
      builder.CreateRet(builder.CreateExtractValue(
          builder.CreateAtomicCmpXchg(body.getArg(0), body.getArg(1), body.getArg(2),
                                      aligned(result), strongest, strongest),
          0));
      break;
    case builtin::fence:
      builder.CreateFence(strongest);
      builder.CreateRetVoid();
      break;
    default:
      throw_when_called(builder, body);
  }
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
  body.setSubprogram(nullptr);
}

}  // namespace

void erase_unused(llvm::ArrayRef<llvm::GlobalValue*> candidates) {
  llvm::SetVector<llvm::GlobalValue*> pending(candidates.begin(), candidates.end());
  while (!pending.empty()) {
    llvm::GlobalValue* global = pending.pop_back_val();
    if (!can_erase(*global)) continue;
    pending.insert_range(globals_used_by(*global));
    global->eraseFromParent();
  }
}

void hide_launchers(llvm::GlobalVariable& descriptors) {
  llvm::SetVector<llvm::Value*> reached;
  reached.insert(&descriptors);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(reached[next])) {
      // What the user exports, and variables that libraries share, keep their usual meaning.
      const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(global);
      const bool is_shared = variable && !variable->isConstant();
      if (global->hasLinkOnceLinkage() && !is_shared)
        global->setVisibility(llvm::GlobalValue::HiddenVisibility);
      else if (!global->hasLocalLinkage())
        continue;
    }
    for (llvm::User* user : reached[next]->users()) {
      auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
      reached.insert(instruction ? instruction->getFunction() : user);
    }
  }
}

void define_host_builtins(llvm::Module& host) {
  for (llvm::Function& function : host) {
    if (!function.isDeclaration()) continue;
    if (const auto which = builtin_of(function))
      define_builtin(function, *which);
    else if (is_group_builtin(function.getName()))
      define_group_builtin(function);
  }
}

}  // namespace spoke::plugin
