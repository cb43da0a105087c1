// Roughly how much each value changes when an id grows by one. Good for planning only.
#pragma once

#include "compiler/cpu/flow_graph.hpp"

namespace spoke::cpu {

class step_estimate {
 public:
  step_estimate(const flow_graph& graph, llvm::function_ref<bool(const llvm::Value*)> is_id);

  // Large if that depends on memory or on a factor that is not a constant.
  double of(const llvm::Value* value) const { return steps_.lookup(value); }

 private:
  double derive(const llvm::Instruction& instruction) const;

  llvm::DenseMap<const llvm::Value*, double> steps_;
};

}  // namespace spoke::cpu
