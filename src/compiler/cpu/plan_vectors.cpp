#include <bit>

#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/flow_graph.hpp"
#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/registers_in_flight.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

constexpr unsigned min_width = 4;
constexpr std::uint64_t instructions_per_call = 30;

struct kernel_summary {
  bool sees_sub_groups = false;
  bool has_loop = false;
  bool takes_lock = false;
  bool walks_lists = false;
  std::uint64_t instructions = 0;
};

bool reveals_sub_groups(const llvm::Instruction& instruction) {
  const std::optional<builtin> which = builtin_of(instruction);
  if (!which) return false;
  if (which == builtin::barrier)
    return scope_of(llvm::cast<llvm::CallInst>(instruction)) == abi::scope::sub_group;
  return which == builtin::sub_group_id || which == builtin::sub_group_local_id ||
         (which >= builtin::shuffle && which <= builtin::exclusive_scan);
}

// A load in the loop counts, since a captured pointer may be read again after each atomic.
bool stays_put(const llvm::Value* address, const llvm::Loop& loop) {
  if (loop.isLoopInvariant(address)) return true;
  const auto* computed = llvm::cast<llvm::Instruction>(address);
  return !llvm::isa<llvm::PHINode>(computed) &&
         llvm::all_of(computed->operands(),
                      [&](const llvm::Value* operand) { return stays_put(operand, loop); });
}

// The lane that won a spin lock could never release it, as it would wait for the others to win too.
// A lock-free retry differs in that it expects or offers another value each time.
bool spins_on_lock(const llvm::Instruction& instruction, const llvm::Loop* loop) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const bool can_take_lock = update ? update->getOperation() == llvm::AtomicRMWInst::Xchg ||
                                          update->getOperation() == llvm::AtomicRMWInst::Or
                                    : llvm::isa<llvm::AtomicCmpXchgInst>(instruction);
  return can_take_lock && loop != nullptr && !instruction.use_empty() &&
         loop->isLoopInvariant(instruction.getOperand(1)) &&
         stays_put(instruction.getOperand(0), *loop);
}

kernel_summary summarize(llvm::Function& kernel) {
  kernel_summary summary;
  const flow_graph graph(kernel);
  summary.has_loop = !graph.loops().empty();
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    summary.takes_lock |=
        spins_on_lock(instruction, graph.loops().getLoopFor(instruction.getParent()));
    summary.sees_sub_groups |= reveals_sub_groups(instruction);
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const bool is_library_call =
        call && !builtin_of(*call) && call->getIntrinsicID() == llvm::Intrinsic::not_intrinsic;
    summary.instructions += is_library_call ? instructions_per_call : 1;
  }
  summary.walks_lists = !summary.sees_sub_groups && calls_to(builtin::barrier, kernel).empty() &&
                        walks_uneven_lists(kernel);
  return summary;
}

vector_plan plan_group(const compile_request& request, const kernel_summary& summary,
                       unsigned preferred) {
  const auto [row, columns, layers] = request.variant.local_size;
  const unsigned items = row * columns * layers;
  unsigned width = summary.sees_sub_groups ? request.sub_group_size : preferred;
  if (items == 0) return {width, 0, true};
  if (summary.sees_sub_groups)
    return {width, row % width == 0 ? row / width : 0, items % width != 0};

  if (items == 1) return {};
  if (row < min_width) {
    width = std::max(min_width, std::min(native_width(request.target), std::bit_ceil(items)));
    return {width, 0, items % width != 0};
  }
  while (width > native_width(request.target) && row % width != 0) width /= 2;
  width = std::min(width, std::bit_ceil(row));
  return {width, static_cast<unsigned>(llvm::divideCeil(row, width)), row % width != 0};
}

std::string describe(const vector_plan& plan, const compile_request& request,
                     const kernel_summary& summary) {
  if (plan.width > 1)
    return fmt::format("vectorised: {} work-items at a time{}", plan.width,
                       summary.sees_sub_groups ? ", its sub-group" : "");
  if (!request.target.vectorize) return "not vectorised: SPOKE_CPU_VECTORIZE is 0";
  if (summary.takes_lock) return "not vectorised: it spins on a lock";
  if (summary.walks_lists) return "not vectorised: it follows lists of different lengths";
  return request.variant.kind == launch_kind::single_task
             ? "not vectorised: it is a single task"
             : "not vectorised: its groups have one work-item";
}

}  // namespace

void plan_vectors(kernel_module& kernel) {
  const compile_request& request = kernel.request;
  const kernel_summary summary = summarize(*kernel.entry);
  kernel.properties.instructions_per_item = summary.has_loop ? 0 : summary.instructions;
  const unsigned native = native_width(request.target);
  const unsigned preferred = native * registers_in_flight(*kernel.entry, request);
  const bool vectorizes = request.target.vectorize && !summary.takes_lock && !summary.walks_lists;
  vector_plan plan;
  const launch_kind kind = kind_of(*kernel.entry, request.variant);
  if (vectorizes && kind == launch_kind::range) plan = {preferred, 0, true};
  if (vectorizes && kind == launch_kind::nd_range) plan = plan_group(request, summary, preferred);
  kernel.properties.math_lanes = std::min(plan.width, native);
  set_plan(*kernel.entry, plan);
  remark(kernel, describe(plan, request, summary));
}

}  // namespace spoke::cpu
