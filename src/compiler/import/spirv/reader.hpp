// Spoke's own reader of SPIR-V, for machines that have no Khronos translator. It gives the same
// form of LLVM IR: what has no instruction there becomes a call to "__spirv_" and its name.
#pragma once

#include <memory>
#include <unordered_map>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include "compiler/import/spirv/binary.hpp"

namespace spoke::importer {

// The number that starts the operands, low words first.
llvm::APInt bits_in(const instruction& literal, unsigned width);

class spirv_reader {
 public:
  explicit spirv_reader(llvm::LLVMContext& context);

  // Takes what `checked_spirv` gives.
  std::unique_ptr<llvm::Module> read(llvm::ArrayRef<word> words);

 private:
  using Value = llvm::Value;

  // An instruction whose type and result are taken off its operands.
  struct operation : instruction {
    word type_id = 0;
    word id = 0;
  };

  // What is known of one id.
  struct record {
    word type_id = 0;  // of a value
    llvm::WeakTrackingVH value;
    bool is_placeholder = false;
    llvm::Type* type = nullptr;  // that the id names
    word pointee_id = 0;         // of a pointer type
    std::string name;
    std::vector<instruction> decorations;  // each starts with its kind
  };

  // In read_declarations.cpp.
  void note(const operation& each);
  void declare(const operation& each);
  llvm::Type* make_type(const operation& each);
  llvm::Constant* make_constant(const operation& each);
  llvm::GlobalVariable* make_global(const operation& each);
  void declare_function(llvm::ArrayRef<operation> from_start);
  void add_kernel(const instruction& entry_point);
  std::optional<instruction> decoration(word id, spv::Decoration kind);
  llvm::Type* type(word id);
  llvm::Type* pointee(word pointer_type_id);
  Value* value(word id);
  void define(word id, Value* defined);

  // In read_instructions.cpp. Those that return a value give null for other instructions.
  void read_body(llvm::ArrayRef<operation> from_start);
  Value* translate(const operation& each);
  Value* arithmetic(const operation& each);
  Value* rare_arithmetic(const operation& each);
  Value* conversion(const operation& each);
  Value* composite(const operation& each);
  Value* memory(const operation& each);
  Value* control(const operation& each);
  Value* builtin(const operation& each);
  Value* call(const std::string& name, const operation& each, std::size_t literal_position);
  llvm::BasicBlock* block(word id);

  std::unique_ptr<llvm::Module> module_;
  llvm::IRBuilder<> builder_;
  std::unordered_map<word, record> ids_;
  std::vector<instruction> execution_modes_;
};

}  // namespace spoke::importer
