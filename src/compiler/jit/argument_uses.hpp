// Which captured values a kernel reads, and where its memory accesses lead.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

struct memory_origin {
  enum class place : std::uint8_t {
    captured_pointer,
    closure,
    private_memory,
    local_memory,
    scratch_memory,
    constant,
    unknown  // a pointer from memory, or one of several
  };

  bool is_captured() const { return where == place::captured_pointer; }
  bool operator==(const memory_origin&) const = default;

  place where = place::unknown;
  std::uint16_t offset = 0;  // of a captured pointer in the closure
};

struct memory_access {
  llvm::Instruction* instruction;
  memory_origin origin;
  bool writes;  // or is atomic or volatile, so that its order counts
};

// Needs: `entry` alone, taking the closure's address.
class argument_uses {
 public:
  explicit argument_uses(const kernel_module& kernel);

  // If not, the kernel may change its closure, and nothing else here can be relied on.
  bool only_reads_closure() const { return only_reads_closure_; }

  // The loads from fixed places in the closure, and their offsets.
  const llvm::MapVector<llvm::LoadInst*, std::uint16_t>& loads() const { return loads_; }

  // A copy or a call has one for each of its pointers.
  const std::vector<memory_access>& accesses() const { return accesses_; }

  memory_origin origin_of(const llvm::Value* pointer) const;

 private:
  void find_loads(std::uint32_t closure_size);
  void add_accesses(llvm::Instruction& instruction);
  memory_origin origin_of_object(const llvm::Value* object) const;

  llvm::Argument* closure_;
  bool only_reads_closure_ = true;
  llvm::MapVector<llvm::LoadInst*, std::uint16_t> loads_;
  std::vector<memory_access> accesses_;
};

}  // namespace spoke
