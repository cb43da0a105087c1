#include <algorithm>
#include <map>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/restrict.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "compiler/jit/passes.hpp"
#include "compiler/jit/stable_rounding.hpp"

namespace spoke {
namespace {

using llvm::Instruction;

constexpr unsigned guessed_trip_bits = 5;
constexpr unsigned guessed_loop_depth = 3;
constexpr std::uint64_t instructions_per_approximation = 20;

// These keep the analysis of a huge kernel quick.
constexpr std::size_t max_fields_examined = 128;
constexpr unsigned max_pairs_examined = 4096;

struct candidate {
  argument_field field;
  bool helps = false;
  bool justifies_variant = false;
};

class chooser {
 public:
  chooser(kernel_module& kernel, const argument_uses& uses, const llvm::DominatorTree& dominators,
          const llvm::LoopInfo& loops)
      : kernel_(kernel), uses_(uses), dominators_(dominators), loops_(loops) {}

  // Empty unless one of the facts is worth a compilation.
  wanted_facts choose() {
    const std::vector<candidate> values = examine_values();
    const std::vector<candidate> pointers = examine_pointers();
    if (std::ranges::none_of(values, &candidate::justifies_variant) &&
        std::ranges::none_of(pointers, &candidate::justifies_variant) && !has_access_after_write())
      return {};
    wanted_facts wanted;
    wanted.value_count = take_best(values, wanted.values);
    wanted.pointer_count = take_best(pointers, wanted.pointers);
    return wanted;
  }

 private:
  static std::uint32_t take_best(const std::vector<candidate>& all,
                                 llvm::MutableArrayRef<argument_field> best) {
    std::uint32_t count = 0;
    for (const bool justifies : {true, false})
      for (const candidate& each : all)
        if (each.helps && each.justifies_variant == justifies && count < best.size())
          best[count++] = each.field;
    return count;
  }

  std::vector<candidate> examine_values() const {
    // By role, offset and size.
    std::map<std::array<unsigned, 3>, llvm::SmallVector<const llvm::Value*>> sources;
    for (const auto& [load, offset] : uses_.loads())
      if (const unsigned bits = load->getType()->getScalarSizeInBits();
          load->getType()->isIntegerTy() && bits % 8 == 0 && bits <= 64)
        if (sources.size() < max_fields_examined) sources[{0, offset, bits / 8}].push_back(load);
    for (const builtin which : {builtin::global_size, builtin::group_count})
      for (const llvm::CallInst* call : calls_to(which, *kernel_.entry))
        sources[{argument_field::is_range, axis_of(*call), 8}].push_back(call);

    std::vector<candidate> found;
    for (const auto& [key, reads] : sources) {
      candidate& value = found.emplace_back();
      value.field = {static_cast<std::uint16_t>(key[1]), static_cast<std::uint8_t>(key[2]),
                     static_cast<std::uint8_t>(key[0])};
      follow(reads, value);
    }
    return found;
  }

  // Goes through integer arithmetic to the addresses, branches and divisions that a value decides.
  void follow(llvm::ArrayRef<const llvm::Value*> reads, candidate& value) const {
    using step = llvm::PointerIntPair<const llvm::Value*, 1, bool>;  // set once it is a factor
    llvm::SmallSetVector<step, 32> reached;
    for (const llvm::Value* read : reads) reached.insert({read, false});
    for (unsigned next = 0; next < reached.size(); ++next) {
      const step from = reached[next];
      for (const llvm::Use& use : from.getPointer()->uses()) {
        const auto& user = *llvm::cast<Instruction>(use.getUser());
        note_use(use, from.getInt(), value);
        const bool is_product = user.getOpcode() == Instruction::Mul &&
                                !llvm::isa<llvm::Constant>(user.getOperand(1 - use.getOperandNo()));
        if (user.getType()->isIntegerTy() &&
            llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::PHINode,
                      llvm::SelectInst, llvm::FreezeInst, llvm::IntrinsicInst>(user))
          reached.insert({&user, from.getInt() || is_product});
      }
    }
  }

  void note_use(const llvm::Use& use, bool is_factor, candidate& value) const {
    const auto& user = *llvm::cast<Instruction>(use.getUser());
    const auto note = [&](bool matters) {
      value.helps = true;
      value.justifies_variant |= matters;
    };
    if (user.isIntDivRem() && use.getOperandNo() == 1) note(true);
    if (llvm::isa<llvm::BranchInst, llvm::SwitchInst>(user)) note(is_in_loop(user));
    if (llvm::isa<llvm::SelectInst>(user) && use.getOperandNo() == 0) note(false);
    if (!llvm::isa<llvm::GetElementPtrInst>(user)) return;
    note(is_factor);
    if (uses_.origin_of(&user).where != memory_origin::place::local_memory) return;
    value.field.roles |= argument_field::shapes_local_memory;
    if (is_factor) value.field.roles |= argument_field::is_local_stride;
  }

  // Only a GPU has to know the alignment before it may load several elements at once.
  std::vector<candidate> examine_pointers() const {
    const code_format format = kernel_.request.target.format;
    const bool is_ptx = format == code_format::ptx || format == code_format::opencl_ptx;
    std::map<std::uint16_t, candidate> by_offset;
    for (const memory_access& access : uses_.accesses()) {
      if (!access.origin.is_captured()) continue;
      const auto [entry, is_first] = by_offset.try_emplace(access.origin.offset);
      candidate& pointer = entry->second;
      if (is_first) pointer = {{access.origin.offset, sizeof(void*)}, true};
      if (access.writes) pointer.field.roles |= argument_field::is_written;
      if (is_ptx && (!is_first || is_in_loop(*access.instruction))) {
        pointer.field.roles |= argument_field::wants_alignment;
        pointer.justifies_variant = true;
      }
    }
    const auto all = llvm::make_second_range(by_offset);
    return {all.begin(), all.end()};
  }

  // Whether a store through one pointer stands in the way of an access through another.
  bool has_access_after_write() const {
    if (kernel_.entry->hasFnAttribute(restrict_attribute)) return false;
    unsigned pairs = 0;
    for (const memory_access& write : uses_.accesses()) {
      if (!write.writes || !write.origin.is_captured()) continue;
      for (const memory_access& read : uses_.accesses())
        if (!read.writes && read.origin.is_captured() && read.origin != write.origin &&
            (++pairs > max_pairs_examined ||
             llvm::isPotentiallyReachable(write.instruction, read.instruction, nullptr,
                                          &dominators_, &loops_)))
          return true;
    }
    return false;
  }

  bool is_in_loop(const Instruction& instruction) const {
    return loops_.getLoopFor(instruction.getParent()) != nullptr;
  }

  kernel_module& kernel_;
  const argument_uses& uses_;
  const llvm::DominatorTree& dominators_;
  const llvm::LoopInfo& loops_;
};

std::uint64_t guess_work(const llvm::Function& entry, const llvm::LoopInfo& loops) {
  std::uint64_t work = 0;
  for (const Instruction& instruction : llvm::instructions(entry)) {
    const unsigned depth =
        std::min(loops.getLoopDepth(instruction.getParent()), guessed_loop_depth);
    work += (is_approximation(instruction) ? instructions_per_approximation : 1)
            << (depth * guessed_trip_bits);
  }
  return work;
}

}  // namespace

// A loop that tests first counts one trip more.
void unroll_short_loops(kernel_module& kernel) {
  if (!kernel.request.target.vectorize) return;
  run_llvm_passes(kernel,
                  "function(loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound;"
                  "full-unroll-max=5>,sroa,early-cse,simplifycfg)");
}

void choose_facts(kernel_module& kernel) {
  if (!kernel.request.assumed.facts.empty()) return;
  const llvm::DominatorTree dominators(*kernel.entry);
  const llvm::LoopInfo loops(dominators);
  kernel.properties.work_per_item = guess_work(*kernel.entry, loops);
  kernel.properties.has_loop = loops.empty() ? 0 : 1;

  const auto decline = [&](std::string_view reason) {
    remark(kernel, "not specialised: " + std::string(reason));
  };
  if (!kernel.request.target.vectorize) return decline("SPOKE_CPU_VECTORIZE is 0");
  const argument_uses uses(kernel);
  if (!uses.only_reads_closure()) return decline("it may change what it has captured");
  const wanted_facts wanted = chooser(kernel, uses, dominators, loops).choose();
  if (wanted.empty()) return decline("no fact about its arguments would make it faster");
  if (const std::string_view risk = risk_to_rounding(kernel, uses); !risk.empty())
    return decline(risk);
  kernel.properties.wanted = wanted;
}

}  // namespace spoke
