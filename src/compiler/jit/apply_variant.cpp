#include <limits>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

constexpr std::uint64_t largest_group = 1 << 16;  // beyond every device's limit

struct bounds {
  std::uint64_t least;
  std::uint64_t greatest;
};

std::optional<bounds> bounds_by_axis(builtin which, unsigned axis, const kernel_variant& variant) {
  const bool is_used = variant.kind != launch_kind::single_task && axis < variant.dimensions;
  const std::uint64_t fixed = is_used ? variant.local_size[axis] : 1;
  const bounds local = fixed != 0 ? bounds{fixed, fixed} : bounds{1, largest_group};
  std::uint64_t global = std::numeric_limits<std::uint64_t>::max() - 1;
  if (variant.small_indices) global = small_index_limit;
  if (!is_used) global = 1;
  switch (which) {
    case builtin::global_id:
      return bounds{0, global - 1};
    case builtin::global_size:
      return bounds{1, global};
    case builtin::local_id:
      return bounds{0, local.greatest - 1};
    case builtin::local_size:
      return local;
    case builtin::group_id:
      return bounds{0, global / local.least - 1};
    case builtin::group_count:
      return bounds{1, global / local.least};
    default:
      return std::nullopt;
  }
}

std::optional<bounds> bounds_of(const llvm::CallInst& call, builtin which,
                                const compile_request& request) {
  const auto& local = request.variant.local_size;
  const std::uint64_t items =
      local[0] != 0 ? std::uint64_t{local[0]} * local[1] * local[2] : largest_group;
  const std::uint64_t size = request.sub_group_size;
  if (which >= builtin::global_id && which <= builtin::group_count)
    return bounds_by_axis(which, axis_of(call), request.variant);
  switch (which) {
    case builtin::sub_group_id:
      return bounds{0, (items - 1) / size};
    case builtin::sub_group_local_id:
      return bounds{0, std::min(size, items) - 1};
    case builtin::sub_group_max_size:
      return bounds{size, size};
    default:
      return std::nullopt;
  }
}

void apply(llvm::CallInst& call, bounds known) {
  if (known.least == known.greatest) {
    call.replaceAllUsesWith(llvm::ConstantInt::get(call.getType(), known.least));
    call.eraseFromParent();
    return;
  }
  const unsigned bits = call.getType()->getIntegerBitWidth();
  call.addRangeRetAttr({llvm::APInt(bits, known.least), llvm::APInt(bits, known.greatest + 1)});
}

void describe_closure(llvm::Argument& closure, const compile_request& request) {
  llvm::AttrBuilder facts(closure.getContext());
  facts.addAttribute(llvm::Attribute::NoAlias)
      .addAttribute(llvm::Attribute::NoUndef)
      .addDereferenceableAttr(request.closure_size)
      .addAlignmentAttr(request.closure_alignment);
  closure.addAttrs(facts);
}

}  // namespace

void apply_variant(kernel_module& kernel) {
  describe_closure(*kernel.entry->getArg(0), kernel.request);
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    const std::optional<builtin> which = builtin_of(instruction);
    if (!which) continue;
    auto& call = llvm::cast<llvm::CallInst>(instruction);
    if (which == builtin::local_memory || which == builtin::scratch_memory)
      call.addRetAttr(llvm::Attribute::getWithAlignment(
          call.getContext(), llvm::Align(abi::builtin_memory_alignment)));
    else if (const std::optional<bounds> known = bounds_of(call, *which, kernel.request))
      apply(call, *known);
  }
}

}  // namespace spoke
