#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/memory_facts.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/shape_analysis.hpp"
#include "compiler/cpu/widen/access_groups.hpp"
#include "compiler/jit/pass_runner.hpp"

namespace spoke::cpu {
namespace {

constexpr unsigned max_unrolled_instructions = 400;

struct row_walk {
  llvm::Use* address;
  const llvm::SCEV* start;
  std::uint64_t step;
};

llvm::SmallVector<row_walk> find_row_walks(const llvm::Loop& loop, const shape_analysis& shapes,
                                           llvm::ScalarEvolution& evolution) {
  llvm::SmallVector<row_walk> walks;
  for (llvm::Instruction& access : *loop.getHeader()) {
    if (access.isAtomic() || (llvm::isa<llvm::CallInst>(access) && access.mayHaveSideEffects()))
      return {};
    if (!is_plain_access(access)) continue;
    llvm::Use& address = access.getOperandUse(llvm::isa<llvm::StoreInst>(access) ? 1 : 0);
    const auto bytes = static_cast<std::int64_t>(
        access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
    const std::optional<std::int64_t> stride = shapes.of(address).stride;
    if (stride && std::abs(*stride) <= bytes) continue;
    const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(address));
    if (walk != nullptr && walk->getLoop() == &loop &&
        walk->getStepRecurrence(evolution) == evolution.getConstant(llvm::APInt(64, bytes)) &&
        llvm::SCEVExpander(evolution, "row")
            .isSafeToExpandAt(walk->getStart(), loop.getLoopPreheader()->getTerminator()))
      walks.push_back({&address, walk->getStart(), static_cast<std::uint64_t>(bytes)});
  }
  return walks;
}

// row + count * step, which keeps the distances between the unrolled copies plain.
void address_from_start(const llvm::Loop& loop, llvm::ArrayRef<row_walk> walks,
                        llvm::ScalarEvolution& evolution) {
  llvm::BasicBlock* body = loop.getHeader();
  llvm::IRBuilder<> builder(body, body->begin());
  llvm::PHINode* count = builder.CreatePHI(builder.getInt64Ty(), 2, "count");
  builder.SetInsertPoint(body->getTerminator());
  count->addIncoming(builder.getInt64(0), loop.getLoopPreheader());
  count->addIncoming(builder.CreateNUWAdd(count, builder.getInt64(1)), body);
  llvm::SCEVExpander expander(evolution, "row");
  for (const row_walk& walk : walks) {
    llvm::Value* row = expander.expandCodeFor(walk.start, builder.getPtrTy(),
                                              loop.getLoopPreheader()->getTerminator());
    builder.SetInsertPoint(llvm::cast<llvm::Instruction>(walk.address->getUser()));
    walk.address->set(builder.CreateGEP(builder.getIntNTy(walk.step * 8), row, count));
  }
}

}  // namespace

void unroll_row_walks(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  const unsigned width = plan_of(item).width;
  if (width == 1) return;
  const flow_graph graph(item);
  if (graph.loops().empty()) return;
  const shape_analysis shapes = analyze_lanes(graph, width);
  const memory_facts facts(item);

  llvm::SmallVector<std::pair<llvm::Loop*, unsigned>> chosen;
  for (llvm::Loop* loop : facts.loops().getLoopsInPreorder()) {
    if (loop->getNumBlocks() != 1 || shapes.is_divergent(loop->getHeader()) ||
        !facts.evolution().hasLoopInvariantBackedgeTakenCount(loop))
      continue;
    const llvm::SmallVector<row_walk> walks = find_row_walks(*loop, shapes, facts.evolution());
    if (walks.empty()) continue;
    const std::uint64_t step = std::ranges::max(walks, {}, &row_walk::step).step;
    const unsigned copies = std::max<std::uint64_t>(transposed_bytes / step, 4);
    if (loop->getHeader()->size() * copies > max_unrolled_instructions) continue;
    address_from_start(*loop, walks, facts.evolution());
    chosen.emplace_back(loop, copies);
  }
  if (chosen.empty()) return;

  const llvm::TargetTransformInfo costs = kernel.machine->getTargetTransformInfo(item);
  llvm::OptimizationRemarkEmitter remarks(&item);
  for (const auto& [loop, copies] : chosen) {
    llvm::UnrollLoopOptions options{};
    options.Count = copies;
    options.Runtime = options.AllowExpensiveTripCount = options.ForgetAllSCEV = true;
    llvm::UnrollLoop(loop, options, &facts.loops(), &facts.evolution(), &facts.dominators(),
                     &facts.assumptions(), &costs, &remarks, true);
  }
  run_llvm_passes(kernel, "function(adce)");
  normalize_control_flow(kernel);
}

}  // namespace spoke::cpu
