#include "compiler/cpu/widen/vector_builder.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/cpu/item_function.hpp"

namespace spoke::cpu {

vector_builder::vector_builder(llvm::Function& output, const flow_graph& graph,
                               const shape_analysis& shapes, const compile_target& target,
                               unsigned width)
    : llvm::IRBuilder<>(llvm::BasicBlock::Create(output.getContext(), "variables", &output)),
      shapes(shapes),
      target(target),
      width(width),
      output_(output),
      graph_(graph) {}

void vector_builder::start_block(const llvm::BasicBlock& original, llvm::BasicBlock& output) {
  current_ = originals_[&output] = &original;
  SetInsertPoint(&output);
  if (original.isEntryBlock() || graph_.loops().isLoopHeader(&original))
    loop_tops_[graph_.loops().getLoopFor(&original)] = &output;
}

llvm::Value* vector_builder::lookup(llvm::Value* original) {
  if (!llvm::isa<llvm::Instruction, llvm::Argument>(original)) return original;
  return carry(translations_.at(original));
}

llvm::Value* vector_builder::base_of(llvm::Value* original) { return lookup(original); }

llvm::Value* vector_builder::wide_of(llvm::Value* original) {
  const shape known = shapes.of(original);
  llvm::Value* value = lookup(original);
  if (!known.stride) return value;
  if (known.is_uniform()) return splat(value);
  return advance(value, CreateStepVector(wide_type(getInt64Ty())), *known.stride);
}

std::optional<guess> vector_builder::guess_of(llvm::Value* original) {
  if (const shape known = shapes.of(original); known.stride)
    return guess{base_of(original), getTrue(), *known.stride};
  const auto found = guesses_.find(original);
  if (found == guesses_.end()) return std::nullopt;
  const guess& made = found->second;
  return guess{carry(made.base), carry(made.holds), made.stride};
}

void vector_builder::define(const llvm::Value* original, llvm::Value* translation) {
  translations_[original] = translation;
  if (llvm::isa<llvm::Instruction>(translation) && !translation->hasName())
    translation->setName(original->getName());
}

void vector_builder::define_guess(const llvm::Value* original, const guess& guessed) {
  guesses_[original] = guessed;
}

llvm::Value* vector_builder::carry(llvm::Value* translation) {
  auto* definition = llvm::dyn_cast<llvm::Instruction>(translation);
  const llvm::BasicBlock* home = definition ? originals_.lookup(definition->getParent()) : nullptr;
  if (home == nullptr || home == current_ || home->isEntryBlock()) return translation;
  llvm::AllocaInst*& carrier = carriers_[definition];
  if (carrier == nullptr) {
    carrier = create_variable_for(home, llvm::PoisonValue::get(definition->getType()));
    llvm::BasicBlock* block = definition->getParent();
    llvm::IRBuilder<>(block, llvm::isa<llvm::PHINode>(definition)
                                 ? block->getFirstInsertionPt()
                                 : std::next(definition->getIterator()))
        .CreateStore(definition, carrier);
  }
  return CreateLoad(definition->getType(), carrier);
}

llvm::AllocaInst* vector_builder::create_variable_for(const llvm::BasicBlock* home,
                                                      llvm::Constant* initial) {
  llvm::AllocaInst* variable = create_variable(output_, initial->getType());
  llvm::BasicBlock* top = loop_tops_.at(graph_.loops().getLoopFor(home));
  llvm::IRBuilder<>(top, top->begin()).CreateStore(initial, variable);
  return variable;
}

llvm::Type* vector_builder::wide_type(llvm::Type* type) const {
  if (llvm::VectorType::isValidElementType(type)) return llvm::FixedVectorType::get(type, width);
  return llvm::ArrayType::get(type, width);
}

llvm::Value* vector_builder::splat(llvm::Value* value) {
  llvm::Type* type = wide_type(value->getType());
  if (type->isVectorTy()) return CreateVectorSplat(width, value);
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (unsigned lane = 0; lane < width; ++lane) result = CreateInsertValue(result, value, lane);
  return result;
}

llvm::Value* vector_builder::advance(llvm::Value* base, llvm::Value* lanes, std::int64_t stride) {
  llvm::Value* offset = CreateMul(lanes, llvm::ConstantInt::getSigned(lanes->getType(), stride));
  if (base->getType()->isPointerTy()) return CreateGEP(getInt8Ty(), base, offset);
  if (lanes->getType()->isVectorTy()) base = splat(base);
  return CreateAdd(base, CreateTrunc(offset, base->getType()));
}

llvm::Value* vector_builder::blend(llvm::Value* lanes, llvm::Value* chosen,
                                   llvm::Value* otherwise) {
  if (chosen->getType()->isVectorTy()) return CreateSelect(lanes, chosen, otherwise);
  llvm::Value* result = otherwise;
  for (unsigned lane = 0; lane < width; ++lane) {
    llvm::Value* element =
        CreateSelect(CreateExtractElement(lanes, lane), CreateExtractValue(chosen, lane),
                     CreateExtractValue(otherwise, lane));
    result = CreateInsertValue(result, element, lane);
  }
  return result;
}

llvm::Value* vector_builder::mask_bits(llvm::Value* lanes) {
  return CreateBitCast(lanes, getIntNTy(width));
}

llvm::Value* vector_builder::slice(llvm::Value* vector, unsigned first, unsigned count) {
  return CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

llvm::Value* vector_builder::by_registers(
    unsigned lanes, llvm::ArrayRef<llvm::Value*> operands,
    llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> operation) {
  llvm::SmallVector<llvm::Value*> results;
  for (unsigned first = 0; first < width; first += lanes) {
    llvm::SmallVector<llvm::Value*> parts;
    for (llvm::Value* operand : operands) parts.push_back(slice(operand, first, lanes));
    results.push_back(operation(parts));
  }
  return results.size() == 1 ? results.front() : llvm::concatenateVectors(*this, results);
}

llvm::Value* vector_builder::usually(llvm::Value* condition,
                                     llvm::function_ref<llvm::Value*()> common,
                                     llvm::function_ref<llvm::Value*()> rare) {
  if (condition == getTrue()) return common();
  llvm::BasicBlock* after = create_block("either");
  const std::array sides = {create_block("common"), create_block("rare")};
  CreateCondBr(condition, sides[0], sides[1],
               llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  llvm::PHINode* result = nullptr;
  for (auto [side, emit] : llvm::zip(sides, std::array{common, rare})) {
    SetInsertPoint(side);
    llvm::Value* value = emit();
    CreateBr(after);
    if (value->getType()->isVoidTy()) continue;
    if (result == nullptr) result = llvm::PHINode::Create(value->getType(), 2, "", after);
    result->addIncoming(value, side);
  }
  SetInsertPoint(after);
  return result;
}

llvm::Instruction* vector_builder::clone_scalar(const llvm::Instruction& original,
                                                llvm::ArrayRef<llvm::Value*> operands) {
  // Lane 0 may break the promise that makes an `or` a sum.
  const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&original);
  if (disjoint != nullptr && disjoint->isDisjoint())
    return Insert(llvm::BinaryOperator::CreateAdd(operands[0], operands[1]));
  llvm::Instruction* copy = original.clone();
  for (const auto [index, operand] : llvm::enumerate(operands)) copy->setOperand(index, operand);
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUnknownNonDebugMetadata(
      {llvm::LLVMContext::MD_tbaa, llvm::LLVMContext::MD_invariant_load,
       llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias});
  return Insert(copy);
}

llvm::BasicBlock* vector_builder::create_block(const llvm::Twine& name) {
  llvm::BasicBlock* block =
      llvm::BasicBlock::Create(getContext(), name, &output_, GetInsertBlock()->getNextNode());
  originals_[block] = current_;
  return block;
}

}  // namespace spoke::cpu
