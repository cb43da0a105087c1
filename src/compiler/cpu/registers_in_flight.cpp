#include "compiler/cpu/registers_in_flight.hpp"

#include <bit>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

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
  bool ends_at_a_bound = false;  // which neighbouring lanes reach together
  bool streams_by_gathers = false;
};

unsigned registers_for(const llvm::Value& value) {
  return value.getType()->isPointerTy()
             ? 2
             : llvm::divideCeil(value.getType()->getScalarSizeInBits(), 32);
}

// The most that a block's own values take at once, for one register of work-items.
unsigned peak_registers(const llvm::BasicBlock& block, const shape_analysis& shapes) {
  const auto counts = [&](const llvm::Value* value) {
    return value->getType()->isFloatingPointTy() && shapes.of(value).is_varying();
  };
  llvm::SmallPtrSet<const llvm::Value*, 32> live;
  unsigned now = 0, peak = 0;
  for (const llvm::Instruction& instruction : llvm::reverse(block)) {
    if (llvm::isa<llvm::PHINode>(instruction)) break;
    if (live.erase(&instruction)) now -= registers_for(instruction);
    for (const llvm::Value* operand : instruction.operand_values())
      if (counts(operand) && live.insert(operand).second) now += registers_for(*operand);
    peak = std::max(peak, now);
  }
  return peak;
}

bool feeds_own_address(const llvm::LoadInst& load, const llvm::Loop& loop) {
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(load.getPointerOperand());
  for (unsigned next = 0; next < sources.size(); ++next)
    if (!loop.isLoopInvariant(sources[next]))
      sources.insert_range(llvm::cast<llvm::Instruction>(sources[next])->operand_values());
  return sources.contains(&load);
}

// As in a stride over the grid: a consecutive index, and one bound for all.
bool tests_index_against_bound(const llvm::BasicBlock& branching, const llvm::Loop& loop,
                               const shape_analysis& shapes) {
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(branching.getTerminator()->getOperand(0));
  return test != nullptr && llvm::all_of(test->operands(), [&](const llvm::Value* operand) {
           const shape known = shapes.of(operand);
           return loop.isLoopInvariant(operand) ? known.is_uniform() : !known.is_varying();
         });
}

loop_summary summarize(const llvm::Loop& loop, const shape_analysis& shapes) {
  loop_summary summary;
  llvm::SmallPtrSet<const llvm::Value*, 16> live;
  const auto keep = [&](const llvm::Value* value) {
    if (!shapes.of(value).is_varying() || !live.insert(value).second) return;
    summary.live_registers += registers_for(*value);
  };
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) keep(&phi);
  summary.carries_vector = !live.empty();
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (shapes.is_divergent(block)) {
      const bool is_bound = tests_index_against_bound(*block, loop, shapes);
      summary.ends_at_a_bound |= is_bound;
      summary.is_divergent |= !is_bound;
    }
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

bool is_float_arithmetic(const llvm::Instruction& instruction) {
  return instruction.getType()->isFloatingPointTy() &&
         llvm::isa<llvm::BinaryOperator, llvm::CallInst>(instruction);
}

// Whether lanes mostly wait for long chains of results, which a second register of them would
// overlap. A processor sees past a short block by itself.
bool waits_on_chains(const flow_graph& graph, const shape_analysis& shapes) {
  constexpr unsigned slow_cycles = 4, least_instructions = 40;
  llvm::DenseMap<const llvm::Value*, unsigned> ready;
  unsigned instructions = 0, longest = 0;
  for (const llvm::BasicBlock* block : graph.blocks())
    for (const llvm::Instruction& instruction : *block) {
      if (!shapes.of(&instruction).is_varying()) continue;
      unsigned start = 0;
      for (const llvm::Value* operand : instruction.operands())
        start = std::max(start, ready.lookup(operand));
      start += is_float_arithmetic(instruction) ? slow_cycles : 1;
      longest = std::max(longest, ready[&instruction] = start);
      instructions += llvm::divideCeil(instruction.getType()->getScalarSizeInBits(), 32);
    }
  return instructions >= least_instructions && 3 * longest > 2 * instructions;
}

// A register of bytes or shorts has room for more work-items.
bool moves_only_small_elements(llvm::Function& kernel, const shape_analysis& shapes) {
  bool moves_any = false;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || shapes.of(address).is_uniform()) continue;
    if (kernel.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction)) > 2)
      return false;
    moves_any = true;
  }
  return moves_any;
}

// Whether the number of trips comes from memory, and differs between work-items.
bool has_trips_from_memory(const llvm::Loop& loop, const shape_analysis& shapes) {
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(loop.getLoopLatch()->getTerminator());
  for (unsigned next = 0; next < sources.size(); ++next) {
    const auto* source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (source == nullptr || shapes.of(source).is_uniform()) continue;
    if (llvm::isa<llvm::LoadInst>(source)) return true;
    sources.insert_range(source->operand_values());
  }
  return false;
}

}  // namespace

bool walks_uneven_lists(llvm::Function& kernel) {
  const flow_graph graph(kernel);
  if (graph.loops().empty()) return false;
  const shape_analysis shapes = forecast_lanes(graph, 16);
  for (const llvm::Loop* loop : graph.loops().getLoopsInPreorder())
    if (loop->isInnermost() &&
        !(summarize(*loop, shapes).streams_by_gathers && has_trips_from_memory(*loop, shapes)))
      return false;
  constexpr int instructions_per_gather = 10, float_instructions = 4;
  int gain = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (graph.loops().getLoopFor(instruction.getParent()) == nullptr) continue;
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (instruction.isAtomic() || (address != nullptr && shapes.of(address).is_varying()))
      gain += instructions_per_gather;
    else
      gain -= is_float_arithmetic(instruction) ? float_instructions : 1;
  }
  return gain > 0;
}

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
                 (summary.carries_vector || summary.is_divergent || summary.ends_at_a_bound);
    allowed = std::min(allowed, registers / (summary.live_registers + temporary_registers));
    for (const llvm::BasicBlock* block : loop->blocks())
      allowed = std::min(allowed, registers / std::max(peak_registers(*block, shapes), 1U));
    if (summary.streams_by_gathers) return 1;  // more lanes would only crowd the cache
    if (summary.is_divergent) allowed = std::min(allowed, 2U);  // all lanes wait for the slowest
  }
  if (!is_wanted)
    allowed = waits_on_chains(graph, shapes) || moves_only_small_elements(kernel, shapes)
                  ? std::min(allowed, 2U)
                  : 1;
  return std::bit_floor(std::max(allowed, 1U));
}

}  // namespace spoke::cpu
