// Finds what a device cannot run.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace spoke::plugin {

struct violation {
  std::string message;
  std::vector<const llvm::Instruction*> chain;  // the calls from the entry, then the culprit
};

// `sound` holds functions known to reach no violation, and gains those found to be so.
std::vector<violation> find_violations(const llvm::Function& entry,
                                       llvm::DenseSet<const llvm::Function*>& sound);

}  // namespace spoke::plugin
