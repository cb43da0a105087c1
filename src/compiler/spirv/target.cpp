#include "compiler/spirv/target.hpp"

#include "compiler/spirv/passes.hpp"

namespace spoke {
namespace {

// Spoke writes the module itself, so the IR keeps the host's data layout to the end.
std::unique_ptr<llvm::TargetMachine> create_machine(const compile_target& /*target*/) {
  return nullptr;
}

// The driver optimises again, but SPIR-V carries no type-based aliasing, ranges or unrolling hints,
// so what follows from those is done here.
void optimize(kernel_module& kernel) {
  run_llvm_passes(kernel,
                  "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                  "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
                  "loop-unroll<O1;no-partial;no-runtime;no-peeling>,sroa,gvn<no-pre;no-load-pre>,"
                  "correlated-propagation,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg),"
                  "globaldce");
}

void lower(pass_runner& run) {
  prepare_kernel(run);
  run("widen_indices", spirv::widen_indices);
  run("build_entry", spirv::build_entry);
  run("lower_collectives", spirv::lower_collectives);
  run("lower_ids", spirv::lower_ids);  // after all the steps that ask for ids
  run("lower_printf", spirv::lower_printf);
  run("emulate_halves", spirv::emulate_halves);
  run("use_native_math", spirv::use_native_math);
  run("optimize", optimize);  // before the steps below, whose work it would undo
  run("share_addresses", spirv::share_addresses);
  run("lower_failures", spirv::lower_failures);
  run("unify_barriers", spirv::unify_barriers);
  run("flatten_constants", spirv::flatten_constants);
  run("expand_memory_intrinsics", spirv::expand_memory_intrinsics);
  run("expand_math_intrinsics", expand_math_intrinsics);
  run("expand_intrinsics", spirv::expand_intrinsics);
  run("split_values", spirv::split_values);
  run("hide_negations", spirv::hide_negations);
  run("expand_rare_arithmetic", spirv::expand_rare_arithmetic);
  run("normalize_control_flow", normalize_control_flow);
  run("legalize_integers", spirv::legalize_integers);
  run("lower_math", spirv::lower_math);
  run("assign_address_spaces", spirv::assign_address_spaces);
  run("check_features", spirv::check_features);
  run("lower_spirv_atomics", spirv::lower_atomics);
  run("assume_small_ids", spirv::assume_small_ids);
}

}  // namespace

const target& spirv_target() {
  static constexpr target spirv{create_machine, lower, spirv::write_kernel};
  return spirv;
}

}  // namespace spoke
