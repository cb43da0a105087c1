#include <bit>
#include <cstddef>

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/memory_facts.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/step_estimate.hpp"
#include "compiler/cpu/vector_access.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/cpu_entry.hpp"

namespace spoke::cpu {
namespace {

constexpr std::int64_t line_bytes = 64;

// All streams together are fetched half a first-level cache ahead, each within these limits.
constexpr std::uint64_t bytes_in_flight = 16 << 10;
constexpr std::uint64_t nearest_bytes = 128;
constexpr std::uint64_t farthest_bytes = 2048;

// A loop with a long stride is fetched this many iterations ahead, or two if a whole group runs
// each one.
constexpr unsigned iterations_ahead = 8;

struct stream {
  vector_access access;
  llvm::Value* leap = nullptr;  // to a later iteration or group; null for what follows in memory
  bool is_tile = false;         // a row of it, which may end in one more line
};

// Nothing if it is not known what will be used soon, or if that is the same lines again.
std::optional<stream> as_stream(const vector_access& access, bool goes_on_in_memory,
                                const memory_facts& facts) {
  const auto along_x = goes_on_in_memory ? std::optional(stream{access}) : std::nullopt;
  llvm::Loop* loop = facts.loops().getLoopFor(access.instruction->getParent());
  if (loop == nullptr) return along_x;
  llvm::ScalarEvolution& evolution = facts.evolution();
  llvm::PredicatedScalarEvolution if_nothing_wraps(evolution, *loop);
  const llvm::SCEVAddRecExpr* walk = if_nothing_wraps.getAsAddRec(access.address);
  if (walk == nullptr || walk->getLoop() != loop) return std::nullopt;
  const llvm::SCEV* step = walk->getStepRecurrence(evolution);
  if (const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(step)) {
    const std::int64_t bytes = constant->getAPInt().getSExtValue();
    if (bytes < static_cast<std::int64_t>(access.bytes())) return std::nullopt;
    if (bytes <= static_cast<std::int64_t>(2 * access.bytes())) return stream{access};
  }
  const unsigned trips = evolution.getSmallConstantMaxTripCount(loop);
  if (trips != 0 && trips <= 2 * iterations_ahead) return along_x;
  llvm::SCEVExpander expander(evolution, "stride");
  llvm::Instruction* before = loop->getLoopPreheader()->getTerminator();
  if (!expander.isSafeToExpandAt(step, before)) return std::nullopt;
  const bool has_barrier = llvm::any_of(loop->blocks(), [](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [](const auto& each) { return builtin_of(each).has_value(); });
  });
  step = evolution.getMulExpr(
      step, evolution.getConstant(step->getType(), has_barrier ? 2 : iterations_ahead));
  return stream{access, expander.expandCodeFor(step, step->getType(), before), has_barrier};
}

// The same value for the next x; null if that takes more than a little plain arithmetic.
llvm::Value* for_next_x(llvm::Value* value, const step_estimate& steps,
                        llvm::IRBuilderBase& builder, int& budget) {
  if (steps.of(value) == 0) return value;
  const auto* computed = llvm::dyn_cast<llvm::Instruction>(value);
  if (computed == nullptr) return builder.CreateAdd(value, builder.getInt64(1));
  if (--budget < 0 || computed->isIntDivRem() ||
      !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(computed))
    return nullptr;
  llvm::SmallVector<llvm::Value*> operands;
  for (llvm::Value* operand : computed->operands())
    if (operands.emplace_back(for_next_x(operand, steps, builder, budget)) == nullptr)
      return nullptr;
  llvm::Instruction* copy = builder.Insert(computed->clone());
  for (const auto [index, operand] : llvm::enumerate(operands)) copy->setOperand(index, operand);
  copy->dropPoisonGeneratingAnnotations();
  return copy;
}

std::optional<stream> as_leap_to_next_group(const vector_access& access,
                                            const step_estimate& steps) {
  llvm::IRBuilder<> builder(access.instruction);
  int budget = 16;
  llvm::Value* next = for_next_x(access.address, steps, builder, budget);
  if (next == nullptr) return std::nullopt;
  return stream{access, builder.CreatePtrDiff(builder.getInt8Ty(), next, access.address), true};
}

std::vector<stream> find_streams(llvm::Function& item, const kernel_variant& variant,
                                 const memory_facts& facts) {
  // The next group of a transposition, for one, writes to other rows altogether.
  constexpr double most_bytes_per_item = 128;
  const bool counts_groups = kind_of(item, variant) == launch_kind::nd_range;
  const double items = !counts_groups               ? 1
                       : variant.local_size[0] != 0 ? variant.local_size[0]
                                                    : cpu_max_group_size;
  const step_estimate steps(flow_graph(item), [&](const llvm::Value* value) {
    return value == argument(item, parameter::x);
  });
  std::vector<stream> streams;
  for (const vector_access& access : vector_accesses(item)) {
    const auto covers = [&](const stream& earlier) {
      if (earlier.access.bytes() < access.bytes() ||
          !facts.dominators().dominates(earlier.access.instruction, access.instruction))
        return false;
      const auto distance = facts.distance(earlier.access.address, access.address);
      return distance && *distance > -line_bytes && *distance < line_bytes;
    };
    const bool is_transposed = access.type->getNumElements() < plan_of(item).width;
    if (is_transposed || !may_be_global(access.address) || llvm::any_of(streams, covers)) continue;
    const double step = steps.of(access.address);
    const bool leaps = step > most_bytes_per_item * items;
    const bool is_in_loop = facts.loops().getLoopFor(access.instruction->getParent()) != nullptr;
    if (const auto found = leaps && counts_groups && !is_in_loop
                               ? as_leap_to_next_group(access, steps)
                               : as_stream(access, step > 0 && !leaps, facts))
      streams.push_back(*found);
  }
  return streams;
}

// The rows that take turns, each advancing by a vector or two.
std::uint64_t rows_in_flight(const llvm::Function& item, const kernel_variant& variant) {
  if (kind_of(item, variant) == launch_kind::range)
    return traversal_of(item).in_bands ? band_rows : 1;
  return std::max(1U, variant.local_size[1] * variant.local_size[2]);
}

void fetch_ahead(const stream& ahead, std::uint64_t distance) {
  const vector_access& access = ahead.access;
  llvm::IRBuilder<> builder(access.instruction);
  llvm::Value* start = builder.CreatePtrAdd(
      access.address,
      ahead.leap != nullptr ? ahead.leap : builder.getInt64(std::max(distance, access.bytes())));
  for (std::uint64_t line = 0; line < access.bytes(); line += line_bytes)
    prefetch(builder, builder.CreatePtrAdd(start, builder.getInt64(line)));
  if (ahead.is_tile)
    prefetch(builder, builder.CreatePtrAdd(start, builder.getInt64(access.bytes() - 1)));
}

// Stores that pass the cache by are not ordered with what synchronises threads.
bool synchronizes(llvm::Function& item) {
  return llvm::any_of(llvm::instructions(item), [](const llvm::Instruction& instruction) {
    return instruction.isAtomic() &&
           llvm::getAtomicSyncScopeID(&instruction) != llvm::SyncScope::SingleThread;
  });
}

// A line must be written whole, or the halves must follow each other at once.
bool fills_lines(const vector_access& store, std::size_t streams, std::uint64_t rows) {
  constexpr std::size_t few_streams = 4;
  return store.bytes() % line_bytes == 0 ||
         (store.bytes() == line_bytes / 2 && rows == 1 && streams <= few_streams);
}

bool is_only_written(const vector_access& store, llvm::ArrayRef<vector_access> all) {
  const llvm::Value* array = llvm::getUnderlyingObject(store.address, 0);
  return llvm::none_of(all, [&](const vector_access& other) {
    return other.stored == nullptr && llvm::getUnderlyingObject(other.address, 0) == array;
  });
}

llvm::Value* exceeds_cache(llvm::Function& item, const kernel_variant& variant,
                           llvm::ArrayRef<stream> streams) {
  llvm::SmallPtrSet<const llvm::Value*, 8> arrays;
  std::uint64_t bytes = 0;
  for (const stream& each : streams)
    if (arrays.insert(llvm::getUnderlyingObject(each.access.address, 0)).second)
      bytes += each.access.bytes() / plan_of(item).width;
  llvm::IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const launch_sizes sizes{builder, variant, argument(item, parameter::frame)};
  llvm::Value* total = builder.getInt64(bytes);
  for (unsigned axis = 0; axis < variant.dimensions; ++axis)
    total = builder.CreateMul(total, sizes.global(axis));
  return builder.CreateICmpUGT(
      total, load_from_frame(builder, sizes.frame, offsetof(cpu_frame, cached_bytes),
                             builder.getInt64Ty()));
}

void bypass_cache(const vector_access& store, llvm::Value* is_large) {
  llvm::IRBuilder<> builder(store.instruction);
  const std::uint64_t alignment = std::min<std::uint64_t>(store.bytes(), line_bytes);
  llvm::Value* is_aligned = builder.CreateIsNull(builder.CreateAnd(
      builder.CreatePtrToInt(store.address, builder.getInt64Ty()), alignment - 1));
  llvm::Instruction* direct =
      store.unmask_if(builder.CreateAnd({is_large, is_aligned, store.has_all_lanes(builder)}));
  llvm::setLoadStoreAlignment(direct, llvm::Align(alignment));
  direct->setMetadata(
      llvm::LLVMContext::MD_nontemporal,
      llvm::MDNode::get(builder.getContext(), llvm::ConstantAsMetadata::get(builder.getInt32(1))));
}

}  // namespace

void stream_memory(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  const kernel_variant& variant = kernel.request.variant;
  if (plan_of(item).width == 1) return;
  std::vector<stream> streams;
  std::vector<vector_access> outputs;
  const std::uint64_t rows = rows_in_flight(item, variant);
  {
    const memory_facts facts(item);
    streams = find_streams(item, variant, facts);
    const std::vector<vector_access> all = vector_accesses(item);
    for (const stream& each : streams)
      if (const vector_access& store = each.access;
          store.stored != nullptr && !facts.loops().getLoopFor(store.instruction->getParent()) &&
          fills_lines(store, streams.size(), rows) && is_only_written(store, all))
        outputs.push_back(store);
  }
  if (streams.empty()) return;

  if (!outputs.empty() && !synchronizes(item)) {
    llvm::Value* is_large = exceeds_cache(item, variant, streams);
    for (const vector_access& store : outputs) bypass_cache(store, is_large);
  }
  const std::uint64_t distance = std::clamp(
      std::bit_floor(bytes_in_flight / (streams.size() * rows)), nearest_bytes, farthest_bytes);
  for (const stream& each : streams) fetch_ahead(each, distance);
}

}  // namespace spoke::cpu
