#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/pass_runner.hpp"

namespace spoke {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::CallInst;
using llvm::Instruction;

void erase_all(llvm::ArrayRef<CallInst*> calls) {
  for (CallInst* call : calls) call->eraseFromParent();
}

void use_local_ids(llvm::Function& entry) {
  for (CallInst* call : calls_to(group_builtin::item_id, entry)) {
    llvm::IRBuilder<> builder(call);
    call->replaceAllUsesWith(
        call_builtin(builder, builtin::local_id, call->getType(), {call->getArgOperand(0)}));
    call->eraseFromParent();
  }
}

// Every variable of such a kernel is a work-item's own already.
void erase_pairs(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const auto begins = calls_to(group_builtin::begin_items, entry);
  erase_all(begins);
  erase_all(calls_to(group_builtin::end_items, entry));
  for (CallInst* twin : calls_to(group_builtin::item_twin, entry)) {
    twin->replaceAllUsesWith(twin->getArgOperand(0));
    twin->eraseFromParent();
  }
  use_local_ids(entry);
  if (!begins.empty()) run_llvm_passes(kernel, "function(sroa)");
}

void isolate_outermost_pairs(llvm::Function& entry) {
  llvm::SmallVector<CallInst*> nested;
  llvm::SmallVector<Instruction*> block_starts;
  llvm::SmallPtrSet<BasicBlock*, 16> seen;
  llvm::SmallVector<std::pair<BasicBlock*, int>> pending = {{&entry.getEntryBlock(), 0}};
  while (!pending.empty()) {
    auto [block, depth] = pending.pop_back_val();
    for (Instruction& instruction : *block) {
      const bool begins = is_call_to(group_builtin::begin_items, instruction);
      if (!begins && !is_call_to(group_builtin::end_items, instruction)) continue;
      auto& call = llvm::cast<CallInst>(instruction);
      call.setArgOperand(0, llvm::Constant::getNullValue(call.getArgOperand(0)->getType()));
      depth += begins ? 1 : -1;
      if (depth != (begins ? 1 : 0))
        nested.push_back(&call);
      else
        block_starts.push_back(begins ? &call : call.getNextNode());
    }
    for (BasicBlock* next : llvm::successors(block))
      if (seen.insert(next).second) pending.emplace_back(next, depth);
  }
  // Two pairs that touch get an empty block between them.
  for (Instruction* start : block_starts) start->getParent()->splitBasicBlock(start);
  erase_all(nested);
}

struct variable_uses {
  bool in_group_scope = false;
  bool written_by_items = false;
  bool escapes = false;
};

// Keeps SROA away from a variable.
constexpr llvm::StringLiteral pin_name = "spoke.pin";

variable_uses uses_of(AllocaInst& variable, const block_set& group_scope) {
  variable_uses found;
  llvm::SmallSetVector<Instruction*, 16> pointers;
  pointers.insert(&variable);
  for (std::size_t next = 0; next < pointers.size(); ++next)
    for (const llvm::Use& use : pointers[next]->uses()) {
      auto* user = llvm::cast<Instruction>(use.getUser());
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user)) {
        pointers.insert(user);
        continue;
      }
      if (user->isLifetimeStartOrEnd() || is_call_to(pin_name, *user)) continue;
      const bool is_transfer = llvm::isa<llvm::MemIntrinsic>(user);
      const bool writes = is_transfer ? use.getOperandNo() == 0
                                      : llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1;
      const bool by_group = group_scope.contains(user->getParent());
      found.in_group_scope |= by_group;
      found.written_by_items |= writes && !by_group;
      found.escapes |= !writes && !is_transfer && !llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user);
    }
  return found;
}

llvm::SmallVector<AllocaInst*> variables_of(llvm::Function& entry) {
  llvm::SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : entry.getEntryBlock())
    if (auto* variable = llvm::dyn_cast<AllocaInst>(&instruction);
        variable && variable->isStaticAlloca())
      variables.push_back(variable);
  return variables;
}

// What work-items reach through a function object shows only once that is in registers, so this
// goes in rounds. Returns the group's variables that have to stay in memory.
llvm::SmallVector<AllocaInst*> promote_what_items_only_read(kernel_module& kernel,
                                                            const block_set& group_scope) {
  llvm::Function& entry = *kernel.entry;
  llvm::IRBuilder<> builder(entry.getEntryBlock().getTerminator());
  llvm::FunctionCallee pin =
      kernel.module->getOrInsertFunction(pin_name, builder.getVoidTy(), builder.getPtrTy());
  llvm::SmallVector<CallInst*> pins;
  for (AllocaInst* variable : variables_of(entry))
    if (uses_of(*variable, group_scope).in_group_scope)
      pins.push_back(builder.CreateCall(pin, variable));

  for (std::size_t before = 0; before != pins.size();) {
    before = pins.size();
    llvm::erase_if(pins, [&](CallInst* call) {
      const variable_uses uses =
          uses_of(*llvm::cast<AllocaInst>(call->getArgOperand(0)), group_scope);
      if (uses.escapes || uses.written_by_items) return false;
      call->eraseFromParent();
      return true;
    });
    run_llvm_passes(kernel, "function(sroa<preserve-cfg>)");
  }

  llvm::SmallVector<AllocaInst*> shared = variables_of(entry);
  llvm::erase_if(shared, [&](AllocaInst* variable) {
    return !uses_of(*variable, group_scope).in_group_scope &&
           llvm::none_of(pins, [&](CallInst* call) { return call->getArgOperand(0) == variable; });
  });
  erase_all(pins);
  llvm::cast<llvm::Function>(pin.getCallee())->eraseFromParent();
  return shared;
}

std::uint64_t size_of(const AllocaInst& variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(llvm::TypeSize::getZero());
}

// A private copy of each shared variable that holds a `private_memory`.
class twins {
 public:
  explicit twins(llvm::ArrayRef<AllocaInst*> shared) : shared_(shared) {}

  llvm::Value* counterpart(llvm::Value* pointer, llvm::IRBuilderBase& builder) {
    if (auto* variable = llvm::dyn_cast<AllocaInst>(pointer))
      return llvm::is_contained(shared_, variable) ? twin_of(*variable) : variable;
    if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
      llvm::Value* base = counterpart(element->getPointerOperand(), builder);
      Instruction* copy = builder.Insert(element->clone());
      copy->setOperand(0, base);
      return copy;
    }
    // Which variable it points into is known only at run time.
    llvm::Value* result = pointer;
    for (AllocaInst* variable : shared_) {
      llvm::Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), pointer, variable);
      llvm::Value* is_inside = builder.CreateICmpULT(offset, builder.getInt64(size_of(*variable)));
      result =
          builder.CreateSelect(is_inside, builder.CreatePtrAdd(twin_of(*variable), offset), result);
    }
    return result;
  }

 private:
  Instruction* twin_of(AllocaInst& variable) {
    Instruction*& twin = twins_[&variable];
    if (twin == nullptr) {
      twin = variable.clone();
      twin->insertBefore(variable.getIterator());
    }
    return twin;
  }

  llvm::ArrayRef<AllocaInst*> shared_;
  llvm::DenseMap<AllocaInst*, Instruction*> twins_;
};

void move_to_local_memory(AllocaInst& variable) {
  for (llvm::User* user : llvm::make_early_inc_range(variable.users()))
    if (llvm::cast<Instruction>(user)->isLifetimeStartOrEnd())
      llvm::cast<Instruction>(user)->eraseFromParent();
  variable.replaceAllUsesWith(
      add_group_variable(*variable.getModule(), size_of(variable), variable.getAlign()));
  variable.eraseFromParent();
}

}  // namespace

block_set blocks_of_group_scope(llvm::Function& entry) {
  block_set blocks;
  blocks.insert(&entry.getEntryBlock());
  for (CallInst* end : calls_to(group_builtin::end_items, entry))
    blocks.insert(end->getParent()->getSingleSuccessor());
  for (std::size_t next = 0; next < blocks.size(); ++next)
    for (BasicBlock* successor : llvm::successors(blocks[next]))
      if (!is_call_to(group_builtin::begin_items, successor->front())) blocks.insert(successor);
  return blocks;
}

llvm::Constant* add_group_variable(llvm::Module& module, std::uint64_t bytes,
                                   llvm::Align alignment) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Type* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(context),
                                          std::max<std::uint64_t>(llvm::divideCeil(bytes, 8), 1));
  auto* variable = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::UndefValue::get(type), "group_variable", nullptr,
                                            llvm::GlobalValue::NotThreadLocal, group_space);
  variable->setAlignment(std::max(alignment, llvm::Align(8)));
  return llvm::ConstantExpr::getAddrSpaceCast(variable, llvm::PointerType::getUnqual(context));
}

void share_group_variables(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const bool has_twins = !calls_to(group_builtin::item_twin, entry).empty();
  for (CallInst* call : calls_to(group_builtin::has_item_twins, entry)) {
    call->replaceAllUsesWith(llvm::ConstantInt::getBool(entry.getContext(), has_twins));
    call->eraseFromParent();
  }
  if (calls_to(group_builtin::group_scope, entry).empty()) {
    erase_pairs(kernel);
    return;
  }
  // Loops over the dimensions of an id would keep it in memory.
  run_llvm_passes(kernel, "function(loop(loop-unroll-full),sroa,early-cse,simplifycfg)");
  isolate_outermost_pairs(entry);
  const auto shared = promote_what_items_only_read(kernel, blocks_of_group_scope(entry));

  const block_set group_scope = blocks_of_group_scope(entry);
  for (CallInst* call : calls_to(builtin::local_id, entry))
    if (group_scope.contains(call->getParent()))
      call->replaceAllUsesWith(llvm::Constant::getNullValue(call->getType()));
  use_local_ids(entry);

  twins own(shared);
  for (CallInst* call : calls_to(group_builtin::item_twin, entry)) {
    llvm::IRBuilder<> builder(call);
    call->replaceAllUsesWith(own.counterpart(call->getArgOperand(0), builder));
    call->eraseFromParent();
  }
  for (AllocaInst* variable : shared) move_to_local_memory(*variable);
}

}  // namespace spoke
