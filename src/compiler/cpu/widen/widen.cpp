// Walks the blocks, and owns the masks.
#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/mask_schedule.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/widen/access_groups.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

using llvm::BasicBlock;

bool is_mere_hint(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->isAssumeLikeIntrinsic() && call->use_empty();
}

// Keeps the spills around a rare block's calls out of the common path.
llvm::MDNode* weights_if_rare(const BasicBlock& block) {
  constexpr std::uint64_t rare_odds = 1000;
  const BasicBlock* before = block.getSinglePredecessor();
  std::uint64_t own = 0;
  std::uint64_t other = 0;
  if (before == nullptr || !llvm::extractBranchWeights(*before->getTerminator(), own, other))
    return nullptr;
  if (before->getTerminator()->getSuccessor(0) != &block) std::swap(own, other);
  return own * rare_odds < other ? llvm::MDBuilder(block.getContext()).createUnlikelyBranchWeights()
                                 : nullptr;
}

llvm::Value* keep_scalar(vector_builder& builder, llvm::Instruction& original) {
  llvm::SmallVector<llvm::Value*> operands;
  bool is_uniform = true;
  for (llvm::Value* operand : original.operands()) {
    operands.push_back(builder.base_of(operand));
    is_uniform &= builder.shapes.of(operand).is_uniform();
  }
  llvm::Instruction* copy = builder.clone_scalar(original, operands);
  if (is_uniform && copy->getOpcode() == original.getOpcode()) copy->copyIRFlags(&original);
  return copy;
}

widened translate(vector_builder& builder, llvm::Instruction& original) {
  if (builtin_of(original)) return widen_collective(builder, llvm::cast<llvm::CallInst>(original));
  if (!builder.shapes.of(&original).is_varying()) return keep_scalar(builder, original);
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(original)) return widen_access(builder, original);
  if (auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&original))
    return widen_atomic(builder, *atomic);
  guess_stride(builder, original);
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&original)) return widen_call(builder, *call);
  return widen_arithmetic(builder, original);
}

// Whether a loop only adds the same to all lanes of `phi`, changing widths as it may. An int that
// advances by a size_t is such a value, and has a stride unless it wraps round.
bool advances_evenly(const llvm::Value* value, const llvm::PHINode& phi,
                     const shape_analysis& shapes) {
  if (value == &phi) return true;
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(value))
    return advances_evenly(cast->getOperand(0), phi, shapes);
  const auto* step = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (step == nullptr) return false;
  const bool is_sum = step->getOpcode() == llvm::Instruction::Add;
  const unsigned own = is_sum && shapes.of(step->getOperand(0)).is_uniform() ? 1 : 0;
  const llvm::Value* other = step->getOperand(1 - own);
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(other);
  const bool resizes =
      constant != nullptr && (step->isShift() ? constant->equalsInt(32)
                                              : step->getOpcode() == llvm::Instruction::And &&
                                                    constant->getValue().isMask(32));
  return (resizes || ((is_sum || step->getOpcode() == llvm::Instruction::Sub) &&
                      shapes.of(other).is_uniform())) &&
         advances_evenly(step->getOperand(own), phi, shapes);
}

// What went at less than full speed, for the report. A rarely taken fallback does not count.
class slow_parts {
 public:
  void count_between(const BasicBlock& block, const llvm::Instruction* last_before) {
    for (const llvm::Instruction& added : llvm::reverse(block)) {
      if (&added == last_before) return;
      const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&added);
      gathers_ += call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::masked_gather;
      scatters_ += call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::masked_scatter;
    }
  }

  void add_by_lanes(const llvm::Instruction& original) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&original);
    by_lanes_.insert(call != nullptr       ? call->getCalledOperand()->getName()
                     : original.isAtomic() ? "atomics"
                                           : original.getOpcodeName());
  }

  void report(kernel_module& kernel) const {
    if (gathers_ + scatters_ != 0)
      remark(kernel, fmt::format("addresses that are not consecutive: {} read, {} written",
                                 gathers_, scatters_));
    if (!by_lanes_.empty()) remark(kernel, "one lane at a time: " + llvm::join(by_lanes_, ", "));
  }

 private:
  unsigned gathers_ = 0;
  unsigned scatters_ = 0;
  std::set<llvm::StringRef> by_lanes_;
};

class widener {
 public:
  widener(llvm::Function& item, llvm::Function& output, const compile_target& target)
      : plan_(plan_of(item)),
        graph_(item),
        shapes_(analyze_lanes(graph_, plan_.width)),
        schedule_(graph_, shapes_),
        builder_(output, graph_, shapes_, target, plan_.width),
        groups_(item),
        mask_type_(builder_.wide_type(builder_.getInt1Ty())),
        blocks_(graph_.blocks().size()) {
    for (auto [from, to] : llvm::zip(item.args(), output.args())) {
      to.takeName(&from);
      builder_.define(&from, &to);
    }
    builder_.define(argument(item, parameter::lane), builder_.getInt64(0));
    all_lanes_ = llvm::Constant::getAllOnesValue(mask_type_);
    if (plan_.has_partial_vectors) {
      llvm::Value* count =
          builder_.CreateTrunc(argument(output, parameter::active_lanes), builder_.getInt32Ty());
      all_lanes_ =
          builder_.CreateICmpSLT(builder_.CreateStepVector(builder_.wide_type(count->getType())),
                                 builder_.splat(count), "all_lanes");
    }
    for (const auto [index, original] : llvm::enumerate(graph_.blocks())) {
      const auto create = [&](const char* suffix) {
        return BasicBlock::Create(item.getContext(), original->getName() + suffix, &output);
      };
      if (schedule_.skipping(index)) blocks_[index].guard = create(".guard");
      blocks_[index].body = create("");
    }
    builder_.CreateBr(blocks_.front().body);
  }

  const slow_parts& run() {
    for (unsigned index = 0; index < blocks_.size(); ++index) translate_block(index);
    for (unsigned index = 0; index < blocks_.size(); ++index)
      if (const auto skip = schedule_.skipping(index)) {
        builder_.SetInsertPoint(blocks_[index].guard);
        llvm::Value* lanes = builder_.CreateLoad(mask_type_, waiting_lanes(index));
        builder_.CreateCondBr(builder_.CreateIsNotNull(builder_.mask_bits(lanes)),
                              blocks_[index].body, destination(*skip),
                              weights_if_rare(*graph_.blocks()[index]));
      }
    return slow_;
  }

 private:
  struct block_state {
    BasicBlock* guard = nullptr;
    BasicBlock* body = nullptr;
    llvm::AllocaInst* waiting_lanes = nullptr;
    llvm::Value* mask = nullptr;
  };

  // The variables that take a guess round a loop.
  struct looping_guess {
    llvm::AllocaInst* base;
    llvm::AllocaInst* holds;
    std::int64_t stride;
  };

  void send_guess(const llvm::PHINode& phi, const BasicBlock* from) {
    const llvm::Loop* loop = graph_.loops().getLoopFor(phi.getParent());
    if (loop == nullptr || loop->getHeader() != phi.getParent() || !phi.getType()->isIntegerTy())
      return;
    const std::optional<guess> sent = builder_.guess_of(phi.getIncomingValueForBlock(from));
    if (sent && from == loop->getLoopPreheader() &&
        advances_evenly(phi.getIncomingValueForBlock(loop->getLoopLatch()), phi, shapes_)) {
      llvm::Function& output = *builder_.GetInsertBlock()->getParent();
      guesses_[&phi] = {create_variable(output, phi.getType()),
                        create_variable(output, builder_.getInt1Ty()), sent->stride};
    }
    const auto found = guesses_.find(&phi);
    if (found == guesses_.end()) return;
    const bool continues = sent && sent->stride == found->second.stride;
    if (continues) builder_.CreateStore(sent->base, found->second.base);
    builder_.CreateStore(continues ? sent->holds : builder_.getFalse(), found->second.holds);
  }

  void receive(const llvm::PHINode& phi) {
    const auto read = [&](llvm::AllocaInst* variable) {
      return builder_.CreateLoad(variable->getAllocatedType(), variable);
    };
    builder_.define(&phi, read(incoming_value(phi)));
    if (const auto found = guesses_.find(&phi); found != guesses_.end())
      builder_.define_guess(
          &phi, {read(found->second.base), read(found->second.holds), found->second.stride});
  }

  // What a loop header receives comes from before its iteration began.
  const BasicBlock* sender_for(const BasicBlock* block) const {
    return graph_.loops().isLoopHeader(block) ? graph_.loops().getLoopFor(block)->getLoopPreheader()
                                              : block;
  }

  llvm::AllocaInst* waiting_lanes(unsigned block) {
    llvm::AllocaInst*& variable = blocks_[block].waiting_lanes;
    if (variable == nullptr)
      variable = builder_.create_variable_for(sender_for(graph_.blocks()[block]),
                                              llvm::Constant::getNullValue(mask_type_));
    return variable;
  }

  llvm::AllocaInst* incoming_value(const llvm::PHINode& phi) {
    llvm::AllocaInst*& variable = incoming_[&phi];
    if (variable == nullptr) {
      llvm::Type* type =
          shapes_.of(&phi).is_varying() ? builder_.wide_type(phi.getType()) : phi.getType();
      variable =
          builder_.create_variable_for(sender_for(phi.getParent()), llvm::PoisonValue::get(type));
    }
    return variable;
  }

  BasicBlock* destination(mask_schedule::jump to) const {
    const block_state& state = blocks_[to.block];
    return to.may_be_empty && state.guard != nullptr ? state.guard : state.body;
  }

  llvm::Value* mask_for(unsigned block) {
    if (schedule_.runs_all_lanes(block)) return all_lanes_;
    if (const auto twin = schedule_.same_lanes_as(block))
      return builder_.carry(blocks_[*twin].mask);
    return builder_.CreateLoad(mask_type_, waiting_lanes(block), "mask");
  }

  void translate_block(unsigned index) {
    BasicBlock& original = *graph_.blocks()[index];
    builder_.start_block(original, *blocks_[index].body);
    builder_.mask = blocks_[index].mask = mask_for(index);
    groups_.collect(original, shapes_);
    for (llvm::Instruction& instruction : original) {
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        receive(*phi);
      } else if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
        translate_branch(index, *branch);
      } else if (const auto* array = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        llvm::AllocaInst* copy =
            create_variable(*blocks_[index].body->getParent(), array->getAllocatedType());
        copy->setAlignment(array->getAlign());
        builder_.define(array, copy);
      } else if (!is_mere_hint(instruction)) {
        const BasicBlock* output = builder_.GetInsertBlock();
        const llvm::Instruction* last = output->empty() ? nullptr : &output->back();
        widened direct = groups_.widen(builder_, instruction);
        if (!direct) direct = translate(builder_, instruction);
        if (!direct) slow_.add_by_lanes(instruction);
        slow_.count_between(*output, last);
        llvm::Value* result = direct ? *direct : run_by_lanes(builder_, instruction);
        if (!instruction.use_empty()) builder_.define(&instruction, result);
      }
    }
  }

  // Hands `lanes` and their values for the target's phis over an edge.
  unsigned send(unsigned from, const BasicBlock* to, llvm::Value* lanes) {
    const unsigned target = graph_.index_of(to);
    const bool joins_others = schedule_.may_wait_at(target, from);
    for (const llvm::PHINode& phi : to->phis()) {
      llvm::AllocaInst* variable = incoming_value(phi);
      llvm::Value* incoming = phi.getIncomingValueForBlock(graph_.blocks()[from]);
      const bool is_varying = shapes_.of(&phi).is_varying();
      llvm::Value* value = is_varying ? builder_.wide_of(incoming) : builder_.base_of(incoming);
      // Lanes that go elsewhere get their value when they arrive, so they may be overwritten now.
      // That keeps the branch's condition out of the blend.
      if (is_varying && joins_others)
        value =
            builder_.blend(builder_.mask, value, builder_.CreateLoad(value->getType(), variable));
      builder_.CreateStore(value, variable);
      if (is_varying) send_guess(phi, graph_.blocks()[from]);
    }
    llvm::AllocaInst* waiting = waiting_lanes(target);
    if (joins_others) lanes = builder_.CreateOr(builder_.CreateLoad(mask_type_, waiting), lanes);
    builder_.CreateStore(lanes, waiting);
    return target;
  }

  void send_all(unsigned from, const BasicBlock* to) {
    builder_.CreateBr(destination(schedule_.after(from, send(from, to, builder_.mask))));
  }

  void translate_branch(unsigned from, const llvm::BranchInst& branch) {
    if (branch.isUnconditional()) {
      send_all(from, branch.getSuccessor(0));
    } else if (shapes_.is_divergent(branch.getParent())) {
      llvm::Value* taken = builder_.CreateAnd(
          builder_.mask, builder_.CreateFreeze(builder_.wide_of(branch.getCondition())));
      const std::array targets = {
          send(from, branch.getSuccessor(0), taken),
          send(from, branch.getSuccessor(1), builder_.CreateXor(builder_.mask, taken))};
      builder_.CreateBr(destination(schedule_.after(from, targets)));
    } else {
      const std::array edges = {builder_.create_block("edge"), builder_.create_block("edge")};
      builder_.CreateCondBr(builder_.base_of(branch.getCondition()), edges[0], edges[1]);
      for (const unsigned side : {0U, 1U}) {
        builder_.SetInsertPoint(edges[side]);
        send_all(from, branch.getSuccessor(side));
      }
    }
  }

  vector_plan plan_;
  flow_graph graph_;
  shape_analysis shapes_;
  mask_schedule schedule_;
  vector_builder builder_;
  access_groups groups_;
  slow_parts slow_;
  llvm::Type* mask_type_;
  llvm::Value* all_lanes_;
  std::vector<block_state> blocks_;
  llvm::DenseMap<const llvm::PHINode*, llvm::AllocaInst*> incoming_;
  llvm::DenseMap<const llvm::PHINode*, looping_guess> guesses_;
};

// A `__restrict` parameter's scope holds for one call, whose start the output no longer shows.
void forget_call_scopes(llvm::Function& item, llvm::Function& output) {
  llvm::SmallPtrSet<const llvm::Metadata*, 8> declared;
  for (llvm::Instruction& each : llvm::instructions(item))
    if (const auto* start = llvm::dyn_cast<llvm::NoAliasScopeDeclInst>(&each))
      declared.insert(start->getScopeList()->getOperand(0).get());
  for (llvm::Instruction& each : llvm::instructions(output)) {
    const llvm::MDNode* scopes = each.getMetadata(llvm::LLVMContext::MD_noalias);
    if (scopes == nullptr) continue;
    llvm::SmallVector<llvm::Metadata*> kept;
    for (llvm::Metadata* scope : scopes->operands())
      if (!declared.contains(scope)) kept.push_back(scope);
    each.setMetadata(llvm::LLVMContext::MD_noalias,
                     kept.empty() ? nullptr : llvm::MDNode::get(each.getContext(), kept));
  }
}

}  // namespace

void widen(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  if (plan_of(item).width == 1) return;
  llvm::Function* output = create_successor(kernel, item.getFunctionType());
  output->setAttributes(item.getAttributes());
  widener(item, *output, kernel.request.target).run().report(kernel);
  forget_call_scopes(item, *output);
  replace_entry(kernel, output);
}

}  // namespace spoke::cpu
