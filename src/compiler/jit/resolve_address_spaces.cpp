// Not every driver can tell which memory a generic pointer is in, so no target's own test is used
// for private memory.
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/common_steps.hpp"
#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

enum class space : std::uint8_t { global, local, in_item, unknown };

space space_of(const llvm::Value& object, const llvm::Argument& closure) {
  if (&object == &closure || llvm::isa<llvm::AllocaInst>(object)) return space::in_item;
  if (builtin_of(object) == builtin::local_memory) return space::local;
  if (builtin_of(object) == builtin::scratch_memory) return space::global;
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object))
    return variable->getAddressSpace() == group_space ? space::local : space::global;
  // The host cannot name local or private memory.
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&object);
  if (load && llvm::getUnderlyingObject(load->getPointerOperand(), 0) == &closure &&
      !writes_to_closure(closure))
    return space::global;
  return llvm::isa<llvm::ConstantPointerNull>(object) ? space::global : space::unknown;
}

// Null if it depends on the run.
llvm::Constant* known_answer(llvm::CallInst& test, space wanted) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(test.getArgOperand(0), objects, nullptr, 0);
  std::size_t matches = 0;
  for (const llvm::Value* object : objects) {
    const space found = space_of(*object, *test.getFunction()->getArg(0));
    if (found == space::unknown) return nullptr;
    matches += found == wanted ? 1 : 0;
  }
  if (matches != 0 && matches != objects.size()) return nullptr;
  return llvm::ConstantInt::getBool(test.getContext(), matches != 0);
}

bool fold(llvm::Function& entry, builtin test, space wanted) {
  bool has_folded = false;
  for (llvm::CallInst* call : calls_to(test, entry))
    if (llvm::Constant* answer = known_answer(*call, wanted)) {
      call->replaceAllUsesWith(answer);
      call->eraseFromParent();
      has_folded = true;
    }
  return has_folded;
}

struct extent_in_memory {
  llvm::Value* first;
  std::uint64_t bytes;
};

// Those that a pointer of unknown origin may point into.
llvm::SmallVector<extent_in_memory> private_objects(kernel_module& kernel) {
  llvm::SmallVector<extent_in_memory> objects;
  objects.push_back({kernel.entry->getArg(0), kernel.request.closure_size});
  llvm::BasicBlock& start = kernel.entry->getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(start)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable == nullptr || !variable->isStaticAlloca()) continue;
    if (variable != &start.front()) variable->moveBefore(start.begin());  // before every test
    if (const auto bytes = variable->getAllocationSize(variable->getDataLayout()))
      objects.push_back({variable, bytes->getFixedValue()});
  }
  llvm::erase_if(objects, [](const extent_in_memory& object) {
    return !llvm::PointerMayBeCaptured(object.first, true);
  });
  return objects;
}

llvm::SmallVector<extent_in_memory> group_variables(llvm::Module& module) {
  llvm::SmallVector<extent_in_memory> objects;
  for (llvm::GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == group_space)
      objects.push_back({llvm::ConstantExpr::getAddrSpaceCast(
                             &variable, llvm::PointerType::getUnqual(module.getContext())),
                         module.getDataLayout().getTypeAllocSize(variable.getValueType())});
  return objects;
}

// The answer becomes whether the pointer is in one of `objects`, or what `otherwise` builds.
void compare_addresses(llvm::CallInst& test, llvm::ArrayRef<extent_in_memory> objects,
                       llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&)> otherwise) {
  llvm::IRBuilder<> builder(&test);
  llvm::Value* answer = otherwise(builder);
  for (const auto [first, bytes] : objects)
    answer = builder.CreateOr(
        points_into(builder, test.getArgOperand(0), first, builder.getInt64(bytes)), answer);
  test.replaceAllUsesWith(answer);
  test.eraseFromParent();
}

}  // namespace

llvm::Value* points_into(llvm::IRBuilderBase& builder, llvm::Value* pointer, llvm::Value* first,
                         llvm::Value* bytes) {
  llvm::Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  llvm::Value* start = builder.CreatePtrToInt(first, builder.getInt64Ty());
  return builder.CreateICmpULT(builder.CreateSub(address, start), bytes);
}

void resolve_address_spaces(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const llvm::Module& module = *kernel.module;
  if (llvm::none_of(module, [](const llvm::Function& function) {
        return builtin_of(function) == builtin::is_private ||
               builtin_of(function) == builtin::is_local;
      }))
    return;

  // An answer may settle where the next pointer comes from, as in a cast of a cast's result.
  for (;;) {
    const bool has_folded = fold(entry, builtin::is_private, space::in_item);
    if (!fold(entry, builtin::is_local, space::local) && !has_folded) break;
    run_llvm_passes(kernel, "function(instsimplify,simplifycfg,sroa)");
  }

  if (const auto tests = calls_to(builtin::is_private, entry); !tests.empty()) {
    const auto objects = private_objects(kernel);
    for (llvm::CallInst* test : tests)
      compare_addresses(*test, objects, std::mem_fn(&llvm::IRBuilderBase::getFalse));
  }
  for (llvm::CallInst* test : calls_to(builtin::is_local, entry))
    compare_addresses(*test, group_variables(*kernel.module),
                      [&](llvm::IRBuilderBase& builder) { return builder.Insert(test->clone()); });
}

}  // namespace spoke
