#include <cmath>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/group_memory.hpp"
#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/step_estimate.hpp"
#include "compiler/ir/builtins.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "support/cpu_entry.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

using llvm::Instruction;

constexpr double cache_line_bytes = 64;
constexpr double trips_per_loop = 16;
constexpr double far_access_cost = 40;  // in instructions

bool is_id(const llvm::Value* value, builtin which, unsigned axis) {
  return builtin_of(*value) == which && axis_of(*llvm::cast<llvm::CallInst>(value)) == axis;
}

// Counts for one work-item, with a guess at how often loops repeat.
struct axis_costs {
  axis_costs(const flow_graph& graph, unsigned axis) {
    const step_estimate steps(graph, [&](const llvm::Value* value) {
      return is_id(value, builtin::global_id, axis) || is_id(value, builtin::local_id, axis);
    });
    for (const llvm::BasicBlock* block : graph.blocks()) {
      const double runs = std::pow(trips_per_loop, graph.loops().getLoopDepth(block));
      for (const Instruction& instruction : *block) {
        instructions += runs;
        if (steps.of(llvm::getLoadStorePointerOperand(&instruction)) > cache_line_bytes)
          far_accesses += runs;
      }
    }
  }

  double instructions = 0;
  double far_accesses = 0;  // to another cache line than the neighbour's along the axis
};

llvm::Value* call_on_axis(llvm::IRBuilderBase& builder, builtin which, unsigned axis) {
  return call_builtin(builder, which, builder.getInt64Ty(), {builder.getInt32(axis)});
}

// group * size + local  =>  global, as CUDA's users write it.
void recognize_global_id(llvm::Function& kernel, unsigned axis, std::uint64_t size) {
  using namespace llvm::PatternMatch;
  for (Instruction& sum : llvm::instructions(kernel)) {
    llvm::Value* group = nullptr;
    llvm::Value* local = nullptr;
    const auto group_id = m_TruncOrSelf(m_Value(group));
    const unsigned shift = llvm::isPowerOf2_64(size) ? llvm::Log2_64(size) : 64;
    const auto start = m_TruncOrSelf(
        m_CombineOr(m_Mul(group_id, m_SpecificInt(size)), m_Shl(group_id, m_SpecificInt(shift))));
    const auto local_id = m_TruncOrSelf(m_Value(local));
    if (!match(&sum, m_CombineOr(m_c_Add(start, local_id), m_c_DisjointOr(start, local_id))) ||
        !is_id(group, builtin::group_id, axis) || !is_id(local, builtin::local_id, axis))
      continue;
    llvm::IRBuilder<> builder(&sum);
    sum.replaceAllUsesWith(
        builder.CreateTrunc(call_on_axis(builder, builtin::global_id, axis), sum.getType()));
  }
}

bool needs_its_group(llvm::Function& kernel) {
  if (kernel.getParent()->getFunction(workspace_placeholder) != nullptr) return true;  // a variable
  return llvm::any_of(llvm::instructions(kernel), [](const Instruction& instruction) {
    const std::optional<builtin> which = builtin_of(instruction);
    return which && ((which >= builtin::sub_group_id && which <= builtin::exclusive_scan) ||
                     which == builtin::is_local);
  });
}

bool asks_for_place_in_group(llvm::Function& kernel, unsigned axis) {
  return llvm::any_of(llvm::instructions(kernel), [&](const Instruction& instruction) {
    return is_id(&instruction, builtin::local_id, axis) ||
           is_id(&instruction, builtin::group_id, axis);
  });
}

void dissolve_groups(llvm::Function& kernel, const kernel_variant& variant) {
  for (const builtin which : {builtin::local_id, builtin::group_id, builtin::group_count})
    for (llvm::CallInst* call : calls_to(which, kernel)) {
      llvm::IRBuilder<> builder(call);
      const unsigned axis = axis_of(*call);
      llvm::Value* global = call_on_axis(
          builder, which == builtin::group_count ? builtin::global_size : builtin::global_id, axis);
      call->replaceAllUsesWith(
          builder.CreateBinOp(which == builtin::local_id ? Instruction::URem : Instruction::UDiv,
                              global, builder.getInt64(variant.local_size[axis])));
      call->eraseFromParent();
    }
}

// A range's other axes may be too short to fill a vector, so they are only for kernels that would
// spend most of their time on far accesses.
bool can_hold_lanes(llvm::Function& kernel, const kernel_variant& variant, unsigned axis,
                    const axis_costs& along_rows) {
  if (variant.kind == launch_kind::range)
    return axis == 0 || along_rows.far_accesses * far_access_cost > along_rows.instructions;
  return !asks_for_place_in_group(kernel, axis) &&
         (variant.dimensions == 1 || variant.local_size[axis] >= short_row_limit);
}

// Groups of one dimension are in the best order already, and can only fill their vectors better.
// With loops they may be few, each meant for a thread.
bool gains_without_groups(const kernel_variant& variant, bool has_loops) {
  return variant.dimensions > 1 ||
         (!has_loops && variant.local_size[0] % cpu_default_sub_group_size != 0);
}

}  // namespace

void choose_traversal(kernel_module& kernel) {
  const kernel_variant& variant = kernel.request.variant;
  llvm::Function& entry = *kernel.entry;
  const bool has_groups = variant.kind == launch_kind::nd_range;
  if (!kernel.request.target.vectorize || variant.short_rows ||
      (!has_groups && variant.dimensions == 1))
    return;
  if (has_groups) {
    if (variant.local_size[0] == 0 || needs_its_group(entry)) return;
    for (unsigned axis = 0; axis < variant.dimensions; ++axis)
      recognize_global_id(entry, axis, variant.local_size[axis]);
    run_llvm_passes(kernel, "function(dce)");
  }

  const flow_graph graph(entry);
  const bool has_loops = !graph.loops().empty();
  if (has_groups && !gains_without_groups(variant, has_loops)) return;
  const axis_costs along_rows(graph, 0);
  std::optional<unsigned> best;
  double fewest = 0;
  for (unsigned axis = 0; axis < variant.dimensions; ++axis) {
    if (!can_hold_lanes(entry, variant, axis, along_rows)) continue;
    const double far = axis_costs(graph, axis).far_accesses;
    if (best && 2 * far >= fewest) continue;
    best = axis;
    fewest = far;
  }
  if (!best || fewest > along_rows.far_accesses) return;

  if (has_groups) dissolve_groups(entry, variant);
  const traversal order{has_groups, *best, variant.dimensions > 1 && (has_loops || fewest != 0)};
  for (llvm::CallInst* call : calls_to(builtin::global_id, entry))
    call->setArgOperand(
        0, llvm::ConstantInt::get(call->getArgOperand(0)->getType(), order.swap(axis_of(*call))));
  set_traversal(entry, order);
  if (order.dissolves_groups) remark(kernel, "runs as a range: work-items do not use their group");
  if (order.lane_axis != 0)
    remark(kernel, fmt::format("vectors run along dimension {}, where memory is consecutive",
                               variant.dimensions - 1 - order.lane_axis));
}

}  // namespace spoke::cpu
