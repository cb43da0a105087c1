#include "compiler/cpu/entry_builder.hpp"
#include "compiler/cpu/joint_rows.hpp"
#include "compiler/cpu/passes.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

// A kernel up to this size gets a copy for whole vectors, which needs no masks.
constexpr unsigned max_duplicated_instructions = 2000;

// A band is one row higher for each this many work-items, so that small launches divide finely.
constexpr std::uint64_t items_per_band_row = 4096;

class range_runner {
 public:
  range_runner(entry_builder& builder, const kernel_variant& variant,
               const std::optional<joint_rows>& joint)
      : builder_(builder),
        joint_(joint),
        order_(traversal_of(builder.item)),
        width_(builder.getInt64(plan_of(builder.item).width)),
        dimensions_(variant.short_rows ? 1 : variant.dimensions),
        first_(builder.first),
        last_(builder.last) {
    if (!order_.dissolves_groups) return;
    first_ = builder.CreateMul(first_, builder.sizes.items_per_group());
    last_ = builder.CreateMul(last_, builder.sizes.items_per_group());
  }

  void run() {
    if (dimensions_ == 1)
      run_row(first_, last_, [&] { run_item(); });
    else if (order_.in_bands)
      run_bands();
    else
      run_rows();
  }

 private:
  llvm::Value* size(unsigned axis) const { return builder_.sizes.global(order_.swap(axis)); }

  llvm::Value* smaller(llvm::Value* left, llvm::Value* right) {
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, left, right);
  }

  llvm::Value* round_down(llvm::Value* value, llvm::Value* unit) {
    return builder_.CreateSub(value, builder_.CreateURem(value, unit));
  }

  void run_item() { builder_.copy_region(builder_.item.getEntryBlock()); }

  void run_row(llvm::Value* begin, llvm::Value* end, llvm::function_ref<void()> body) {
    const std::uint64_t width = width_->getZExtValue();
    const auto run_vector = [&](llvm::Value* x, llvm::Value* active_lanes) {
      builder_[parameter::x] = x;
      builder_[parameter::active_lanes] = active_lanes;
      body();
    };
    if (width == 1 || builder_.item.getInstructionCount() > max_duplicated_instructions) {
      builder_.repeat(begin, end, width, [&](llvm::Value* x) {
        run_vector(x, smaller(builder_.CreateSub(end, x), width_));
      });
      return;
    }
    llvm::Value* left_over = builder_.CreateURem(builder_.CreateSub(end, begin), width_);
    llvm::Value* tail = builder_.CreateSub(end, left_over);
    builder_.when(builder_.CreateICmpNE(begin, tail), [&] {
      builder_.repeat(begin, tail, width, [&](llvm::Value* x) { run_vector(x, width_); });
    });
    builder_.when(builder_.CreateIsNotNull(left_over), [&] { run_vector(tail, left_over); });
  }

  // Only the first and the last row may be incomplete.
  void run_rows() {
    llvm::Value* length = size(0);
    llvm::Value* first_row = builder_.CreateUDiv(first_, length);
    llvm::Value* last_row =
        builder_.CreateUDiv(builder_.CreateSub(last_, builder_.getInt64(1)), length);
    const std::array extents = {size(1), size(2)};
    entry_builder::odometer position(builder_, first_row,
                                     llvm::ArrayRef(extents).take_front(dimensions_ - 1));
    builder_.repeat(
        first_row, builder_.CreateAdd(last_row, builder_.getInt64(1)), 1, [&](llvm::Value* row) {
          llvm::Value* start = builder_.CreateMul(row, length);
          builder_[parameter::y] = position.read(0);
          builder_[parameter::z] = position.read(1);
          run_row(builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, first_, start),
                  smaller(builder_.CreateSub(last_, start), length), [&] { run_item(); });
          position.advance();
        });
  }

  // A band's units count down its columns. Both ends of a piece are rounded to a whole vector of
  // columns in the same way, so that pieces still meet.
  void run_bands() {
    llvm::Value* one = builder_.getInt64(1);
    llvm::Value* length = size(0);
    llvm::Value* plane = builder_.CreateMul(length, size(1));
    llvm::Value* full_height =
        smaller(builder_.CreateAdd(builder_.CreateUDiv(builder_.CreateMul(plane, size(2)),
                                                       builder_.getInt64(items_per_band_row)),
                                   one),
                builder_.getInt64(band_rows));
    llvm::Value* bands_per_plane =
        builder_.CreateAdd(builder_.CreateUDiv(builder_.CreateSub(size(1), one), full_height), one);
    const auto band_of = [&](llvm::Value* unit) {
      llvm::Value* before = builder_.CreateMul(builder_.CreateUDiv(unit, plane), bands_per_plane);
      return builder_.CreateAdd(before,
                                builder_.CreateUDiv(builder_.CreateURem(unit, plane),
                                                    builder_.CreateMul(full_height, length)));
    };
    llvm::Value* first_band = band_of(first_);
    llvm::Value* last_band = band_of(builder_.CreateSub(last_, one));
    builder_.repeat(first_band, builder_.CreateAdd(last_band, one), 1, [&](llvm::Value* band) {
      llvm::Value* z = builder_.CreateUDiv(band, bands_per_plane);
      llvm::Value* top =
          builder_.CreateMul(builder_.CreateURem(band, bands_per_plane), full_height);
      llvm::Value* start =
          builder_.CreateAdd(builder_.CreateMul(z, plane), builder_.CreateMul(top, length));
      builder_[parameter::z] = z;
      run_band(start, top, smaller(builder_.CreateSub(size(1), top), full_height));
    });
  }

  void run_band(llvm::Value* start, llvm::Value* top, llvm::Value* height) {
    const auto column_of = [&](llvm::Value* unit) {
      llvm::Value* column = builder_.CreateUDiv(
          builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, unit, start), height);
      return builder_.CreateSelect(builder_.CreateICmpULT(column, size(0)),
                                   round_down(column, width_), size(0));
    };
    llvm::Value* begin = column_of(first_);
    llvm::Value* end = column_of(last_);
    builder_.when(builder_.CreateICmpNE(begin, end), [&] {
      run_row(begin, end, [&] { run_column(top, builder_.CreateAdd(top, height)); });
    });
  }

  void run_column(llvm::Value* top, llvm::Value* bottom) {
    llvm::AllocaInst* next = create_variable(builder_.entry, builder_.getInt64Ty(), "next_row");
    builder_.CreateStore(top, next);
    builder_.repeat(top, bottom, joint_ ? joint_->count : 1, [&](llvm::Value* y) {
      builder_[parameter::y] = y;
      if (!joint_) return run_item();
      llvm::Value* end = builder_.CreateAdd(y, builder_.getInt64(joint_->count));
      builder_.when(builder_.CreateICmpULE(end, bottom), [&] {
        builder_.copy_region(*joint_->start, joint_->refusal, [&](const llvm::BasicBlock* stop) {
          if (stop == nullptr) builder_.CreateStore(end, next);
        });
      });
      builder_.when(builder_.CreateICmpNE(builder_.read(next), end), [&] {
        builder_.repeat(y, smaller(end, bottom), 1, [&](llvm::Value* single) {
          builder_[parameter::y] = single;
          run_item();
        });
      });
    });
  }

  entry_builder& builder_;
  std::optional<joint_rows> joint_;
  traversal order_;
  llvm::ConstantInt* width_;
  unsigned dimensions_;
  llvm::Value* first_;
  llvm::Value* last_;
};

}  // namespace

void form_range_loops(kernel_module& kernel) {
  const kernel_variant& variant = kernel.request.variant;
  if (kind_of(*kernel.entry, variant) == launch_kind::nd_range) return;
  std::optional<joint_rows> joint;
  if (traversal_of(*kernel.entry).in_bands) joint = join_rows(*kernel.entry, kernel.request.target);
  if (joint) remark(kernel, fmt::format("{} rows share the loads of their loops", joint->count));
  entry_builder builder(kernel);
  if (variant.kind == launch_kind::single_task)
    builder.copy_region(builder.item.getEntryBlock());
  else
    range_runner(builder, variant, joint).run();
  builder.finish();
}

}  // namespace spoke::cpu
