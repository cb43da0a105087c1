// The sections of a SPIR-V module, and the types, constants and variables that its code refers to.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/spirv/instructions.hpp"

namespace spoke::spirv {

using id = std::uint32_t;
using words = std::vector<std::uint32_t>;

void append(words& section, spv::Op op, const words& arguments);

class module_writer {
 public:
  // `version` is 14 for 1.4.
  explicit module_writer(unsigned version);

  unsigned version() const { return version_; }
  id new_id() { return next_id_++; }
  id opencl_functions() const { return opencl_functions_; }

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void require(spv::Capability capability, const char* extension);
  void decorate(id target, spv::Decoration decoration, const words& arguments = {});
  void add_execution_mode(spv::ExecutionMode mode, const words& arguments = {});

  // LLVM's pointers have no element type. They point to bytes here.
  id type(llvm::Type* type);
  id pointer_type(llvm::Type* element, unsigned space);
  id function_type(const words& result_and_parameters);

  // Undefined values are zero.
  id constant(llvm::Constant* value);

  // These give a pointer to the variable's own type.
  id variable(llvm::GlobalVariable& global);
  id variable(spv::BuiltIn which, llvm::Type* type);

  id entry() const { return entry_; }
  std::string finish(const words& code) const;

 private:
  // Each type and constant is declared once. A constant's type is its first argument.
  id declare(spv::Op op, words arguments, bool has_type);
  id add_variable(id pointer, spv::StorageClass storage, const words& initializer);

  unsigned version_;
  id next_id_ = 1;
  id opencl_functions_ = new_id();
  id entry_ = new_id();
  std::set<spv::Capability> capabilities_;
  std::set<std::string> extensions_;
  words interface_;
  words execution_modes_;
  words names_;
  words decorations_;
  words declarations_;
  std::map<std::pair<spv::Op, words>, id> declared_;
  std::map<spv::BuiltIn, id> builtin_variables_;
};

}  // namespace spoke::spirv
