// The form that a kernel has between `bind_ids` and the loops around it: a function that runs one
// work-item and, once widened, one vector of them.
#pragma once

#include <cstdint>

#include <llvm/IR/IRBuilder.h>

#include "compiler/jit/kernel_module.hpp"

namespace spoke::cpu {

// Its parameters, in order. Four pointers, then i64s.
enum class parameter : std::uint8_t {
  closure,
  frame,
  local_memory,
  workspace,
  lane,          // the item's place in its vector; 0 once widened
  active_lanes,  // the lanes below this hold work-items; at least 1
  vector,        // nd_range: which vector of its work-group this is
  x,  // nd_range: the group's id. Range: lane 0's global id, or with short rows its linear id in x
  y,
  z
};
inline constexpr unsigned parameter_count = static_cast<unsigned>(parameter::z) + 1;

inline llvm::Argument* argument(const llvm::Function& item, parameter which) {
  return item.getArg(static_cast<unsigned>(which));
}

// How work-items are dealt to vectors. It is kept in attributes of the function.
struct vector_plan {
  unsigned width = 1;

  // nd_range: if not 0, each row of a group starts a new vector, so that only axis 0 differs
  // between lanes. If 0, vectors take consecutive linear ids.
  unsigned vectors_per_row = 0;

  bool has_partial_vectors = false;
};

vector_plan plan_of(const llvm::Function& function);
void set_plan(llvm::Function& function, const vector_plan& plan);

// In what order a range's work-items run. It too is kept in attributes.
struct traversal {
  bool dissolves_groups = false;  // an nd_range that runs as the range of its work-items
  unsigned lane_axis = 0;         // the launch's axis that has changed places with axis 0
  bool in_bands = false;          // each vector runs for several rows before the next one starts

  unsigned swap(unsigned axis) const {
    return axis == 0 ? lane_axis : axis == lane_axis ? 0 : axis;
  }
};

inline constexpr std::uint64_t band_rows = 16;

traversal traversal_of(const llvm::Function& function);
void set_traversal(llvm::Function& function, const traversal& order);

// The variant's kind, or a range if the groups are dissolved.
launch_kind kind_of(const llvm::Function& function, const kernel_variant& variant);

// 0 if the variant does not fix the group's size.
unsigned vectors_per_group(const vector_plan& plan, const kernel_variant& variant);

// The 32-bit lanes of one register.
unsigned native_width(const compile_target& target);

// Reads a field of the launch's cpu_frame, which never changes during the launch.
llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Value* frame, std::size_t offset,
                             llvm::Type* type);

// These are constants where the variant fixes them.
struct launch_sizes {
  llvm::IRBuilderBase& builder;
  const kernel_variant& variant;
  llvm::Value* frame;

  llvm::Value* global(unsigned axis) const;
  llvm::Value* local(unsigned axis) const;
  llvm::Value* groups(unsigned axis) const;
  llvm::Value* items_per_group() const;
};

// Reserves part of the workspace for the whole work-group, and returns its offset.
std::uint64_t reserve_workspace(kernel_properties& properties, std::uint64_t bytes);

// Creates an empty function with the attributes and debug information of the kernel's entry.
llvm::Function* create_successor(kernel_module& kernel, llvm::FunctionType* type);

// Deletes the entry and gives its name and its place to `successor`.
void replace_entry(kernel_module& kernel, llvm::Function* successor);

// A variable for the code being generated, which a later `sroa` puts in a register.
llvm::AllocaInst* create_variable(llvm::Function& function, llvm::Type* type,
                                  const llvm::Twine& name = "");

// Throws if the size is not a constant.
std::uint64_t size_of(const llvm::AllocaInst& variable);

// A transient variable holds nothing across a barrier, so all vectors can share it.
void mark_transient(llvm::AllocaInst& variable);
bool is_transient(const llvm::AllocaInst& variable);

}  // namespace spoke::cpu
