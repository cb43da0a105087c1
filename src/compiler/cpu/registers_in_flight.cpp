#include "compiler/cpu/registers_in_flight.hpp"

#include <bit>

#include <llvm/ADT/SetVector.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/shape_analysis.hpp"

namespace spoke::cpu {
namespace {

// The processor overlaps the work in a longer loop by itself.
constexpr unsigned short_loop_instructions = 80;
constexpr unsigned long_kernel_instructions = 1000;
constexpr unsigned temporary_registers = 2;

struct loop_summary {
  unsigned instructions = 0;
  unsigned live_registers = 0;  // for one register of work-items
  bool carries_vector = false;
  bool is_divergent = false;
  bool streams_by_gathers = false;
};

bool feeds_own_address(const llvm::LoadInst& load, const llvm::Loop& loop) {
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(load.getPointerOperand());
  for (unsigned next = 0; next < sources.size(); ++next)
    if (!loop.isLoopInvariant(sources[next]))
      sources.insert_range(llvm::cast<llvm::Instruction>(sources[next])->operand_values());
  return sources.contains(&load);
}

loop_summary summarize(const llvm::Loop& loop, const shape_analysis& shapes) {
  loop_summary summary;
  llvm::SmallPtrSet<const llvm::Value*, 16> live;
  const auto keep = [&](const llvm::Value* value) {
    if (!shapes.of(value).is_varying() || !live.insert(value).second) return;
    summary.live_registers += value->getType()->isPointerTy()
                                  ? 2
                                  : llvm::divideCeil(value->getType()->getScalarSizeInBits(), 32);
  };
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) keep(&phi);
  summary.carries_vector = !live.empty();
  for (const llvm::BasicBlock* block : loop.blocks()) {
    summary.is_divergent |= shapes.is_divergent(block);
    for (const llvm::Instruction& instruction : *block) {
      ++summary.instructions;
      if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
        summary.streams_by_gathers |=
            shapes.of(load->getPointerOperand()).is_varying() && !feeds_own_address(*load, loop);
      if (llvm::isa<llvm::PHINode>(instruction)) continue;
      for (const llvm::Value* operand : instruction.operands())
        if (loop.isLoopInvariant(operand)) keep(operand);
    }
  }
  return summary;
}

}  // namespace

unsigned registers_in_flight(llvm::Function& kernel, const compile_request& request) {
  if (kernel.getInstructionCount() > long_kernel_instructions) return 1;
  const unsigned native = native_width(request.target);
  const unsigned registers = native == 16 ? 32 : 16;
  const flow_graph graph(kernel);
  const shape_analysis shapes = forecast_lanes(graph, native);

  // A range's rows may be too short to fill more.
  const bool has_unknown_rows =
      kind_of(kernel, request.variant) == launch_kind::range && request.variant.dimensions > 1;
  unsigned allowed = has_unknown_rows && native == 16 ? 2 : 4;
  bool is_wanted = false;
  for (const llvm::Loop* loop : graph.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    const loop_summary summary = summarize(*loop, shapes);
    is_wanted |= summary.instructions <= short_loop_instructions &&
                 (summary.carries_vector || summary.is_divergent);
    allowed = std::min(allowed, registers / (summary.live_registers + temporary_registers));
    if (summary.streams_by_gathers) return 1;  // more lanes would only crowd the cache
    if (summary.is_divergent) allowed = std::min(allowed, 2U);  // all lanes wait for the slowest
  }
  return is_wanted ? std::bit_floor(std::max(allowed, 1U)) : 1;
}

}  // namespace spoke::cpu
