// How each value differs between the work-items that compute it together.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/DenseSet.h>

#include "compiler/cpu/flow_graph.hpp"

namespace spoke::cpu {

// Lane i holds lane 0's value plus i strides, in wrapping arithmetic; without a stride, anything.
struct shape {
  std::optional<std::int64_t> stride;
  unsigned zero_bits = 0;  // the low bits of lane 0's value that are zero

  static shape uniform() { return {0}; }
  static shape varying() { return {}; }
  bool is_uniform() const { return stride == 0; }
  bool is_varying() const { return !stride; }
  bool operator==(const shape&) const = default;
};

// The shape of a pure instruction's result, given those of its operands.
shape derive_shape(const llvm::Instruction& instruction, unsigned width,
                   llvm::function_ref<shape(const llvm::Value*)> shape_of);

class shape_analysis {
 public:
  // Fixes the shape of an argument, or of an instruction whose operands do not settle it.
  using source_function =
      llvm::function_ref<std::optional<shape>(const llvm::Value&, const shape_analysis&)>;

  shape_analysis(const flow_graph& graph, unsigned width, source_function source);

  shape of(const llvm::Value* value) const;

  bool is_divergent(const llvm::BasicBlock* branching) const {
    return divergent_.contains(branching);
  }

  // False if, each time the block runs, it runs for all.
  bool runs_apart(const llvm::BasicBlock* block) const { return apart_.contains(block); }

 private:
  shape merge_incoming(const llvm::PHINode& phi) const;
  void trace_divergence(const llvm::BasicBlock& branching);

  const flow_graph& graph_;
  llvm::DenseMap<const llvm::Value*, shape> shapes_;
  llvm::DenseSet<const llvm::BasicBlock*> divergent_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;  // reached by several paths, or at several times
  llvm::DenseSet<const llvm::BasicBlock*> apart_;
};

// Across the lanes of an item function.
shape_analysis analyze_lanes(const flow_graph& graph, unsigned width);

// What that will probably find, for a kernel whose ids are not yet bound. Good for planning only.
shape_analysis forecast_lanes(const flow_graph& graph, unsigned width);

// Across the vectors of a work-group, in a widened item function.
shape_analysis analyze_vectors(const flow_graph& graph);

}  // namespace spoke::cpu
