// The order in which a vector visits blocks when its lanes part ways.
//
// Each block has a mask of the lanes waiting at it, and the vector always moves on to the earliest
// block at which some may wait. A block at which none do is skipped:
//
//       a            a
//      / \           b?--.     A uniform branch stays a branch. A block never runs with an empty
//     b   c    =>    b   |     mask, so uniform loads, loops and divisions in it need no guard.
//      \ /           c?<-'     A back edge leads to the earliest block of all, so a loop runs
//       d            c         until its last lane has left.
//                    d
#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/BitVector.h>

#include "compiler/cpu/shape_analysis.hpp"

namespace spoke::cpu {

// Blocks are named by their index in the flow graph.
class mask_schedule {
 public:
  struct jump {
    unsigned block;
    bool may_be_empty;
  };

  mask_schedule(const flow_graph& graph, const shape_analysis& shapes);

  // Where the vector goes when it leaves `block` with lanes sent to each of `targets`.
  jump after(unsigned block, llvm::ArrayRef<unsigned> targets) const;

  // Where it goes if no lane waits at `block`; nowhere if that cannot happen.
  std::optional<jump> skipping(unsigned block) const;

  bool may_wait_at(unsigned target, unsigned while_running) const {
    return waiting_[while_running][target];
  }

  bool runs_all_lanes(unsigned block) const { return waiting_[block].none(); }

  // An earlier block that has the same lanes, if there is one.
  std::optional<unsigned> same_lanes_as(unsigned block) const { return same_lanes_[block]; }

 private:
  bool propagate(llvm::BitVector waiting, jump to);
  bool propagate_from(unsigned block);
  std::optional<unsigned> find_same_lanes(unsigned block) const;

  const flow_graph& graph_;
  const shape_analysis& shapes_;
  std::vector<llvm::BitVector> waiting_;           // where other lanes may wait while a block runs
  std::vector<llvm::BitVector> waiting_if_empty_;  // the same, when it may be skipped
  std::vector<std::optional<unsigned>> same_lanes_;
};

}  // namespace spoke::cpu
