#include "compiler/nvptx/target.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include <llvm-c/Target.h>
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/MC/TargetRegistry.h>

#include "compiler/nvptx/passes.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

struct architecture {
  unsigned capability;
  unsigned first_ptx;
};

// Those that LLVM knows, in ascending order. The driver compiles PTX for any later GPU.
constexpr auto architectures = std::to_array<architecture>(
    {{70, 60}, {75, 63}, {80, 70}, {86, 71}, {89, 78}, {90, 78}, {100, 86}, {120, 87}});
constexpr auto ptx_versions =
    std::to_array<unsigned>({74, 75, 76, 77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90});

std::unique_ptr<llvm::TargetMachine> create_machine(const compile_target& target) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });

  unsigned wanted = 0;
  llvm::StringRef name = target.architecture;
  if (!name.consume_front("sm_") || name.getAsInteger(10, wanted) ||
      wanted < architectures.front().capability || target.format_version < ptx_versions.front())
    fail(error_kind::build, "cannot make PTX {} for '{}': the oldest supported are {} and sm_{}",
         target.format_version, target.architecture, ptx_versions.front(),
         architectures.front().capability);
  const unsigned ptx = *(std::ranges::upper_bound(ptx_versions, target.format_version) - 1);
  unsigned capability = 0;
  for (const architecture& known : architectures)
    if (known.capability <= wanted && known.first_ptx <= ptx) capability = known.capability;

  const llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string reason;
  const llvm::Target* back_end = llvm::TargetRegistry::lookupTarget(triple, reason);
  if (back_end == nullptr) fail(error_kind::build, "LLVM cannot make PTX: {}", reason);
  return std::unique_ptr<llvm::TargetMachine>(back_end->createTargetMachine(
      triple, fmt::format("sm_{}", capability), fmt::format("+ptx{}", ptx), {}, std::nullopt,
      std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

// Address spaces come early, so that alias analysis can tell shared memory from global, but after
// private copies of constant tables have gone.
void simplify(kernel_module& kernel) {
  run_llvm_passes(kernel,
                  "function(early-cse,instcombine<no-verify-fixpoint>,infer-address-spaces,"
                  "simplifycfg,loop-simplify)");
}

void rotate_loops(kernel_module& kernel) {
  run_llvm_passes(kernel, "function(dce,loop-mssa(licm<no-allowspeculation>,loop-rotate,licm))");
}

void optimize(kernel_module& kernel) {
  run_llvm_passes(kernel, "default<O3>,function(infer-address-spaces)");
}

// The driver may keep the counter of a loop with two entries in a register that the warp shares.
void make_loops_reducible(kernel_module& kernel) {
  llvm::CycleInfo cycles;
  cycles.compute(*kernel.entry);
  const auto has_irreducible = [](const llvm::Cycle* outer) {
    return llvm::any_of(llvm::depth_first(outer),
                        [](const llvm::Cycle* each) { return !each->isReducible(); });
  };
  if (llvm::any_of(cycles.toplevel_cycles(), has_irreducible))
    run_llvm_passes(kernel, "function(lower-switch,fix-irreducible)");
}

void lower(pass_runner& run) {
  prepare_kernel(run);
  run("retarget", nvptx::retarget);
  run("lower_collectives", nvptx::lower_collectives);
  run("lower_printf", nvptx::lower_printf);
  run("use_math_instructions", nvptx::use_math_instructions);
  run("expand_math_intrinsics", expand_math_intrinsics);
  run("pair_sines", nvptx::pair_sines);
  run("build_entry", nvptx::build_entry);
  run("lower_failures", nvptx::lower_failures);
  run("lower_ids", nvptx::lower_ids);  // after all the steps that ask for ids
  run("link_math", nvptx::link_math);  // late, so that the steps above see one function
  run("simplify", simplify);
  run("split_loop_indices", nvptx::split_loop_indices);
  run("rotate_loops", rotate_loops);
  run("chain_strides", nvptx::chain_strides);
  run("plan_unrolling", nvptx::plan_unrolling);
  run("optimize", optimize);
  run("lower_ptx_atomics", nvptx::lower_atomics);
  run("widen_operations", nvptx::widen_operations);
  run("flatten_ptx_constants", nvptx::flatten_constants);
  run("make_loops_reducible", make_loops_reducible);
  run("branch_back_when_true", nvptx::branch_back_when_true);
  run("reject_unsupported", nvptx::reject_unsupported);
}

std::string emit(kernel_module& kernel) {
  return generate_code(kernel, llvm::CodeGenFileType::AssemblyFile);
}

}  // namespace

unsigned nvptx::capability_of(const kernel_module& kernel) {
  unsigned capability = 0;
  kernel.machine->getTargetCPU().rsplit('_').second.getAsInteger(10, capability);
  return capability;
}

llvm::Value* nvptx::call_pure_assembly(llvm::IRBuilderBase& builder, llvm::StringRef text,
                                       llvm::StringRef constraints,
                                       llvm::ArrayRef<llvm::Value*> operands) {
  const auto types =
      llvm::map_to_vector(operands, [](llvm::Value* each) { return each->getType(); });
  llvm::CallInst* call =
      builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(types.front(), types, false),
                                              text, constraints, false),
                         operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

const target& nvptx_target() {
  static constexpr target nvptx{create_machine, lower, emit};
  return nvptx;
}

}  // namespace spoke
