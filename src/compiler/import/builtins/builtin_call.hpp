// A call to one of OpenCL C's built-in functions, or to a SPIR-V instruction in the form that the
// Khronos translator gives it, and the families of such functions.
#pragma once

#include <memory>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/builtins.hpp"

namespace spoke::importer {

using llvm::Value;
using values = llvm::SmallVector<Value*, 4>;

// The scalar functions of library_source.cpp, which wrap those of the SYCL headers.
class library {
 public:
  explicit library(llvm::Module& user);

  // Declares it in the user's module. Null if there is none.
  llvm::Function* find(const llvm::Twine& name);

  // Gives them their bodies. Nothing can be found afterwards.
  void link();

 private:
  llvm::Module& user_;
  std::unique_ptr<llvm::Module> source_;
};

// Builds in front of the call.
class builtin_call : public llvm::IRBuilder<> {
 public:
  builtin_call(llvm::CallInst& call, library& functions);

  Value* argument(unsigned index) const;  // throws if it is not there
  values arguments(unsigned first = 0) const;
  std::optional<std::uint64_t> constant(unsigned index) const;

  // Calls `function` with one element of each vector among `operands`, and the scalars as they are.
  Value* by_lanes(llvm::Type* result, llvm::ArrayRef<Value*> operands,
                  llvm::function_ref<Value*(const values&, unsigned lane)> function);

  // As C converts numbers, with `is_unsigned` for the sign of integers.
  Value* convert(Value* value, llvm::Type* to);

  // OpenCL's truth, in the call's type: 1 in a scalar and all bits set in a vector.
  Value* truth(Value* condition);

  Value* variable(llvm::Type* held);

  // What a family returns for a function that has no result.
  Value* done() { return getTrue(); }

  [[noreturn]] void refuse(llvm::StringRef reason) const;

  llvm::CallInst& original;
  llvm::Type* type;
  library& functions;

  // OpenCL C's, also for an instruction of OpenCL.std, or else a SPIR-V instruction's without "Op".
  // Empty for a function that is neither.
  std::string name;
  llvm::StringRef mangled_parameters;
  bool is_unsigned = false;  // its first parameter, or what that points to
};

// Such as "f32" or "u8", for the elements of `type`.
std::string library_suffix(const llvm::Type* type, bool is_unsigned);

unsigned lanes_of(const llvm::Type* type);

// Takes SPIR-V's spelling, as "SMin", and OpenCL C's, as "min".
std::optional<abi::operation> operation_named(llvm::StringRef name, const builtin_call& call);

Value* local_linear_id(builtin_call& call);
Value* local_linear_size(builtin_call& call);

// A bit for each member of a sub-group, from an i64 to the call's vector of four words.
Value* as_ballot(builtin_call& call, Value* bits);

// Each returns the call's result, or null if the function is not of its family.
Value* lower_work_item_query(builtin_call& call);
Value* lower_group_function(builtin_call& call);
Value* lower_atomic(builtin_call& call);  // and fences
Value* lower_conversion(builtin_call& call);
Value* lower_memory_function(builtin_call& call);
Value* lower_relation(builtin_call& call);  // and the other functions that pick bits or lanes
Value* lower_arithmetic(builtin_call& call);
Value* lower_printf(builtin_call& call);

// To a real type. `rounding` is "rte", "rtz", "rtp" or "rtn".
Value* convert_rounding(builtin_call& call, Value* value, llvm::Type* to, llvm::StringRef rounding);

// A scope of OpenCL C or of SPIR-V, whichever the call uses. One that is not a constant is the
// widest.
abi::scope scope_at(const builtin_call& call, unsigned index);

inline bool is_spirv_instruction(const builtin_call& call) {
  return !call.name.empty() && llvm::isUpper(call.name.front());
}

template <typename Enum>
Value* enumerator(llvm::IRBuilderBase& builder, Enum value) {
  return builder.getInt32(static_cast<std::uint32_t>(value));
}

}  // namespace spoke::importer
