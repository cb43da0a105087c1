#include "compiler/cpu/entry_builder.hpp"
#include "compiler/cpu/passes.hpp"

namespace spoke::cpu {
namespace {

// A kernel up to this size gets a copy for whole vectors, which needs no masks.
constexpr unsigned max_duplicated_instructions = 2000;

void run_row(entry_builder& builder, llvm::Value* begin, llvm::Value* end) {
  const unsigned width = plan_of(builder.item).width;
  const auto run_vector = [&](llvm::Value* x, llvm::Value* active_lanes) {
    builder[parameter::x] = x;
    builder[parameter::active_lanes] = active_lanes;
    builder.copy_region(builder.item.getEntryBlock());
  };
  llvm::Value* all = builder.getInt64(width);
  if (width == 1 || builder.item.getInstructionCount() > max_duplicated_instructions) {
    builder.repeat(begin, end, width, [&](llvm::Value* x) {
      run_vector(
          x, builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder.CreateSub(end, x), all));
    });
    return;
  }
  llvm::Value* left_over = builder.CreateURem(builder.CreateSub(end, begin), all);
  llvm::Value* tail = builder.CreateSub(end, left_over);
  builder.when(builder.CreateICmpNE(begin, tail), [&] {
    builder.repeat(begin, tail, width, [&](llvm::Value* x) { run_vector(x, all); });
  });
  builder.when(builder.CreateIsNotNull(left_over), [&] { run_vector(tail, left_over); });
}

// Only the first and the last row may be incomplete.
void run_rows(entry_builder& builder, unsigned dimensions) {
  llvm::Value* length = builder.sizes.global(0);
  llvm::Value* first_row = builder.CreateUDiv(builder.first, length);
  llvm::Value* last_row =
      builder.CreateUDiv(builder.CreateSub(builder.last, builder.getInt64(1)), length);
  const std::array extents = {builder.sizes.global(1), builder.sizes.global(2)};
  entry_builder::odometer position(builder, first_row,
                                   llvm::ArrayRef(extents).take_front(dimensions - 1));
  builder.repeat(
      first_row, builder.CreateAdd(last_row, builder.getInt64(1)), 1, [&](llvm::Value* row) {
        llvm::Value* start = builder.CreateMul(row, length);
        builder[parameter::y] = position.read(0);
        builder[parameter::z] = position.read(1);
        run_row(builder,
                builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, builder.first, start),
                builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin,
                                              builder.CreateSub(builder.last, start), length));
        position.advance();
      });
}

}  // namespace

void form_range_loops(kernel_module& kernel) {
  const kernel_variant& variant = kernel.request.variant;
  if (variant.kind == launch_kind::nd_range) return;
  entry_builder builder(kernel);
  if (variant.kind == launch_kind::single_task)
    builder.copy_region(builder.item.getEntryBlock());
  else if (variant.dimensions == 1 || variant.short_rows)
    run_row(builder, builder.first, builder.last);
  else
    run_rows(builder, variant.dimensions);
  builder.finish();
}

}  // namespace spoke::cpu
