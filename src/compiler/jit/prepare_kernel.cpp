#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/passes.hpp"
#include "compiler/jit/provide_variables.hpp"
#include "compiler/jit/target.hpp"

namespace spoke {

void prepare_kernel(pass_runner& run) {
  run("provide_group_variables", provide_group_variables);
  run("inline_calls", inline_calls);
  run("provide_group_statics", provide_group_statics);
  run("provide_device_variables", provide_device_variables);
  run("lower_partial_groups", lower_partial_groups);
  run("lower_atomics", lower_atomics);
  run("purify_math", purify_math);
  run("resolve_places", resolve_places);
  run("share_group_variables", share_group_variables);
  run("run_group_scope_once", run_group_scope_once);
  run("resolve_address_spaces", resolve_address_spaces);
  run("provide_item_memory", provide_item_memory);
  run("apply_variant", apply_variant);
  run("index_by_bytes", index_by_bytes);
  run("unroll_short_loops", unroll_short_loops);
  run("fix_contraction", fix_contraction);
  run("choose_facts", choose_facts);
  run("assume_facts", assume_facts);
}

}  // namespace spoke
