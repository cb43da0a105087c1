// Reads the attributes of kernels and device functions.
#pragma once

#include <cstdint>
#include <string>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

class attribute_table {
 public:
  // Takes Spoke's annotations out of the module, and reports those that contradict each other.
  explicit attribute_table(llvm::Module& host);

  void apply_to(kernel& target) const;

 private:
  struct attribute {
    llvm::StringRef name;
    llvm::SmallVector<std::uint64_t, 4> numbers;
    llvm::StringRef text;
  };

  void add(llvm::Function& function, const attribute& given);
  static void apply(const attribute& given, kernel& target);

  llvm::DenseMap<const llvm::Function*, llvm::SmallVector<attribute, 1>> attributes_;
};

// The names of a set of aspects, with commas between them.
std::string spell_aspects(std::uint64_t aspects);

}  // namespace spoke::plugin
