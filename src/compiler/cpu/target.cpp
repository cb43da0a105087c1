#include "compiler/cpu/target.hpp"

#include <mutex>

#include <llvm/IR/DebugInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/link.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/ir/sanitizers.hpp"
#include "compiler/jit/stable_rounding.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

std::unique_ptr<llvm::TargetMachine> create_machine(const compile_target& target) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
  });
  const llvm::Triple triple("x86_64-pc-linux-gnu");
  std::string problem;
  const llvm::Target* x86 = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (x86 == nullptr) fail(error_kind::build, "this LLVM cannot compile for x86-64: {}", problem);
  return std::unique_ptr<llvm::TargetMachine>(
      x86->createTargetMachine(triple, target.architecture, "", {}, llvm::Reloc::PIC_, std::nullopt,
                               llvm::CodeGenOptLevel::Aggressive));
}

void select_processor(kernel_module& kernel) {
  const compile_target& target = kernel.request.target;
  llvm::Function& entry = *kernel.entry;
  const std::string register_bits = std::to_string(native_width(target) * 32);
  entry.removeFnAttr("target-features");
  entry.removeFnAttr("frame-pointer");
  entry.removeFnAttr(llvm::Attribute::OptimizeForSize);
  entry.removeFnAttr(llvm::Attribute::MinSize);
  entry.addFnAttr("target-cpu", target.architecture);
  entry.addFnAttr("tune-cpu", llvm::sys::getHostCPUName());
  entry.addFnAttr("prefer-vector-width", register_bits);
  entry.addFnAttr("min-legal-vector-width", register_bits);
  if (target.vectorize) llvm::StripDebugInfo(*kernel.module);
}

// Its code stays in the order of its source lines. Vector code has lost them by now.
bool is_for_debugger(const kernel_module& kernel) {
  return kernel.entry->getSubprogram() != nullptr;
}

// Optimises one work-item. Passes that copy branches, or that drop the no-overflow flags which
// `extend_indices` needs, are left for later.
void simplify(kernel_module& kernel) {
  if (is_for_debugger(kernel))
    return run_llvm_passes(kernel, "function(sroa,early-cse,simplifycfg)");
  run_llvm_passes(
      kernel,
      "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
      "loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion,loop-unroll-full),"
      "sroa,gvn,sccp,correlated-propagation,instcombine<no-verify-fixpoint>,dse,"
      "loop-mssa(licm<allowspeculation>),adce,simplifycfg<hoist-common-insts>)");
}

void tidy(kernel_module& kernel) {
  if (is_for_debugger(kernel)) return simplify(kernel);
  run_llvm_passes(kernel,
                  "function(sroa,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg)");
}

void optimize(kernel_module& kernel) {
  kernel.entry->removeFnAttr(llvm::Attribute::Convergent);
  if (!kernel.request.target.vectorize) {
    tidy(kernel);  // no more, so that a debugger can follow the code
    if (!is_for_debugger(kernel)) return;
    kernel.entry->removeFnAttr(llvm::Attribute::AlwaysInline);
    kernel.entry->addFnAttr(llvm::Attribute::NoInline);
    kernel.entry->addFnAttr(llvm::Attribute::OptimizeNone);
    return;
  }
  if (plan_of(*kernel.entry).width == 1) {
    run_llvm_passes(kernel, "default<O3>");  // a lone work-item's own loops may yet fill vectors
    return;
  }
  run_llvm_passes(
      kernel,
      "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
      "jump-threading,correlated-propagation,"
      "loop-mssa(loop-rotate,licm<allowspeculation>,simple-loop-unswitch),"
      "loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,dse,"
      "instcombine<no-verify-fixpoint>,loop-mssa(licm<allowspeculation>),adce,"
      "simplifycfg,sink,loop-unroll<O2>,instcombine<no-verify-fixpoint>,"
      "loop-mssa(licm<allowspeculation>),loop-sink,div-rem-pairs,simplifycfg),globaldce");
}

// The checks call the sanitizer's runtime in the program.
void check_addresses(kernel_module& kernel) {
  if (kernel.module->getModuleFlag(address_sanitizer_flag) == nullptr) return;
  kernel.entry->addFnAttr(llvm::Attribute::SanitizeAddress);
  kernel.entry->addFnAttr("frame-pointer", "all");
  run_llvm_passes(kernel, "asan");
}

void lower(pass_runner& run) {
  prepare_kernel(run);
  run("place_group_variables", place_group_variables);
  run("expand_rsqrt", expand_rsqrt);
  run("inline_math_builtins", inline_math_builtins);
  run("select_processor", select_processor);
  run("split_sums", split_sums);
  run("simplify", simplify);
  run("inline_hot_math", inline_hot_math);  // after calls on constants have been folded
  run("scalarize", scalarize);
  run("normalize_control_flow", normalize_control_flow);
  run("choose_traversal", choose_traversal);
  run("plan_vectors", plan_vectors);
  run("select_from_small_arrays", select_from_small_arrays);
  run("lower_group_collectives", lower_group_collectives);
  run("emulate_collectives", emulate_collectives);
  run("bind_ids", bind_ids);
  run("narrow_atomic_scopes", narrow_atomic_scopes);
  run("tidy", tidy);
  run("normalize_control_flow", normalize_control_flow);
  run("spread_private_memory", spread_private_memory);
  run("extend_indices", extend_indices);  // just before `widen`: `tidy` would undo it
  run("unroll_row_walks", unroll_row_walks);
  run("choose_late_atomics", choose_late_atomics);
  run("widen", widen);
  run("count_scalar_math", count_scalar_math);
  run("tidy", tidy);  // what is dead by now need not be kept across barriers
  run("normalize_control_flow", normalize_control_flow);
  run("stream_memory", stream_memory);
  run("form_range_loops", form_range_loops);
  run("form_group_loops", form_group_loops);
  run("skip_idle_updates", skip_idle_updates);
  run("combine_atomics", combine_atomics);
  run("optimize", optimize);
  run("emulate_gathers", emulate_gathers);
  run("avoid_masks", avoid_masks);
  run("check_addresses", check_addresses);
}

std::string emit(kernel_module& kernel) {
  kernel.entry->setName(compiled_entry_name);
  return link_shared_object(generate_code(kernel, llvm::CodeGenFileType::ObjectFile));
}

}  // namespace
}  // namespace spoke::cpu

const spoke::target& spoke::cpu_target() {
  static constexpr target instance{cpu::create_machine, cpu::lower, cpu::emit};
  return instance;
}
