// The state that all parts of `widen` share: where code goes, which lanes are active, and what
// each of the original values has become.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <sycl/abi/builtins.hpp>

#include "compiler/cpu/shape_analysis.hpp"
#include "support/compile_request.hpp"

namespace spoke::cpu {

// A varying integer or pointer that, whenever `holds`, has a stride after all.
struct guess {
  llvm::Value* base;
  llvm::Value* holds;
  std::int64_t stride;
};

class vector_builder : public llvm::IRBuilder<> {
 public:
  vector_builder(llvm::Function& output, const flow_graph& graph, const shape_analysis& shapes,
                 const compile_target& target, unsigned width);

  const shape_analysis& shapes;
  const compile_target& target;
  const unsigned width;

  // Never empty. Other lanes hold anything, poison included.
  llvm::Value* mask = nullptr;

  // Continues at the end of `output`, with the translation of `original`.
  void start_block(const llvm::BasicBlock& original, llvm::BasicBlock& output);

  // Lane 0's value, whether or not that lane is active, of a value that has a stride.
  llvm::Value* base_of(llvm::Value* original);
  llvm::Value* wide_of(llvm::Value* original);
  std::optional<guess> guess_of(llvm::Value* original);

  // Takes the natural form: the base of a value that has a stride, else the wide value.
  void define(const llvm::Value* original, llvm::Value* translation);
  void define_guess(const llvm::Value* original, const guess& guessed);

  // Makes a new value usable here, though its block may have been skipped on the way.
  llvm::Value* carry(llvm::Value* translation);

  // A variable that takes the value `initial` in each iteration of the loop around `home`.
  llvm::AllocaInst* create_variable_for(const llvm::BasicBlock* home, llvm::Constant* initial);

  // A vector for numbers and pointers, else an array.
  llvm::Type* wide_type(llvm::Type* type) const;
  llvm::Value* splat(llvm::Value* value);
  llvm::Value* advance(llvm::Value* base, llvm::Value* lanes, std::int64_t stride);
  llvm::Value* blend(llvm::Value* lanes, llvm::Value* chosen, llvm::Value* otherwise);
  llvm::Value* mask_bits(llvm::Value* lanes);
  llvm::Value* slice(llvm::Value* vector, unsigned first, unsigned count);

  // Applies `operation` to each run of `lanes` lanes of the operands, and joins the results.
  llvm::Value* by_registers(
      unsigned lanes, llvm::ArrayRef<llvm::Value*> operands,
      llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> operation);

  // condition ? common() : rare(), as a branch.
  llvm::Value* usually(llvm::Value* condition, llvm::function_ref<llvm::Value*()> common,
                       llvm::function_ref<llvm::Value*()> rare);

  // The original with its operands' bases, and no promises that lane 0 may break.
  llvm::Instruction* clone_scalar(const llvm::Instruction& original,
                                  llvm::ArrayRef<llvm::Value*> operands);

  llvm::BasicBlock* create_block(const llvm::Twine& name);

 private:
  llvm::Value* lookup(llvm::Value* original);

  llvm::Function& output_;
  const flow_graph& graph_;
  const llvm::BasicBlock* current_ = nullptr;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> translations_;
  llvm::DenseMap<const llvm::Value*, guess> guesses_;
  llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> carriers_;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*> originals_;
  llvm::DenseMap<const llvm::Loop*, llvm::BasicBlock*> loop_tops_;
};

// Each of these returns the instruction's natural form: null if it has no value, and nothing if it
// has no vector form.
using widened = std::optional<llvm::Value*>;
widened widen_arithmetic(vector_builder& builder, llvm::Instruction& original);
widened widen_call(vector_builder& builder, llvm::CallInst& original);
widened widen_access(vector_builder& builder, llvm::Instruction& load_or_store);
widened widen_atomic(vector_builder& builder, llvm::AtomicRMWInst& original);
widened widen_collective(vector_builder& builder, llvm::CallInst& original);

// The operation by which several updates of one address can become one, if there is any.
std::optional<abi::operation> combining_operation(const llvm::AtomicRMWInst& atomic);

// Runs the instruction for each active lane in turn.
llvm::Value* run_by_lanes(vector_builder& builder, llvm::Instruction& original);

// Defines a guess for the instruction if its operands suggest one.
void guess_stride(vector_builder& builder, llvm::Instruction& original);

}  // namespace spoke::cpu
