#include "compiler/cpu/barrier_regions.hpp"
#include "compiler/cpu/entry_builder.hpp"
#include "compiler/cpu/passes.hpp"

namespace spoke::cpu {
namespace {

// Region 0 starts the kernel and region n follows barrier n - 1. The number after the last one
// means that a vector has finished.
//
// Out of lockstep, each vector's record holds its next region, and the lowest of all runs next.
// That runs sub-group barriers before work-group ones, and lets some vectors return early.
class group_runner {
 public:
  group_runner(entry_builder& builder, const barrier_regions& regions,
               const kernel_variant& variant)
      : builder_(builder),
        regions_(regions),
        plan_(plan_of(builder.item)),
        finished_(regions.resumptions.size() + 1),
        next_(create_variable(builder.entry, builder.getInt32Ty(), "next_region")) {
    const unsigned vectors = vectors_per_group(plan_, variant);
    vector_count_ = vectors != 0
                        ? builder.getInt64(vectors)
                        : builder.CreateUDiv(builder.CreateAdd(builder.sizes.items_per_group(),
                                                               builder.getInt64(plan_.width - 1)),
                                             builder.getInt64(plan_.width));
    for (const llvm::AllocaInst* shared : regions.shared_variables)
      saved_.push_back(create_variable(builder.entry, shared->getAllocatedType()));
  }

  void run_group() {
    std::vector<llvm::BasicBlock*> starts(finished_ + 1);
    for (llvm::BasicBlock*& start : starts) start = builder_.create_block("region");
    builder_.CreateBr(starts.front());
    for (unsigned region = 0; region < finished_; ++region) {
      builder_.SetInsertPoint(starts[region]);
      const llvm::SmallVector<unsigned> followers = run_region(region);
      llvm::SwitchInst* dispatch =
          builder_.CreateSwitch(builder_.read(next_), starts[followers.back()]);
      for (const unsigned follower : llvm::drop_end(followers))
        dispatch->addCase(builder_.getInt32(follower), starts[follower]);
    }
    builder_.SetInsertPoint(starts.back());
  }

 private:
  llvm::Value* active_lanes(llvm::Value* vector) {
    llvm::Value* width = builder_.getInt64(plan_.width);
    if (!plan_.has_partial_vectors) return width;
    const bool by_rows = plan_.vectors_per_row != 0;
    if (by_rows) vector = builder_.CreateURem(vector, builder_.getInt64(plan_.vectors_per_row));
    llvm::Value* items = by_rows ? builder_.sizes.local(0) : builder_.sizes.items_per_group();
    return builder_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, builder_.CreateSub(items, builder_.CreateMul(vector, width)), width);
  }

  // Returns the regions that may run next.
  llvm::SmallVector<unsigned> run_region(unsigned region) {
    llvm::SmallVector<unsigned> followers;
    const auto run_vector = [&](llvm::Value* next_region) {
      llvm::BasicBlock& start =
          region == 0 ? builder_.item.getEntryBlock() : *regions_.resumptions[region - 1];
      builder_.copy_region(start, regions_.resumptions, [&](const llvm::BasicBlock* stop) {
        followers.push_back(llvm::find(regions_.resumptions, stop) - regions_.resumptions.begin() +
                            1);
        builder_.CreateStore(builder_.getInt32(followers.back()), next_region);
      });
    };
    builder_.CreateStore(builder_.getInt32(finished_), next_);
    builder_.repeat(builder_.getInt64(0), vector_count_, 1, [&](llvm::Value* vector) {
      builder_[parameter::vector] = vector;
      builder_[parameter::active_lanes] = active_lanes(vector);
      if (regions_.in_lockstep) {
        copy_all(saved_, regions_.shared_variables);
        run_vector(next_);
        return;
      }
      llvm::Value* state = regions_.record_of(builder_, builder_[parameter::workspace], vector);
      const auto read_state = [&] { return builder_.CreateLoad(builder_.getInt32Ty(), state); };
      builder_.when(region == 0 ? builder_.getTrue()
                                : builder_.CreateICmpEQ(read_state(), builder_.getInt32(region)),
                    [&] { run_vector(state); });
      builder_.CreateStore(
          builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder_.read(next_), read_state()),
          next_);
    });
    copy_all(regions_.shared_variables, saved_);
    if (!regions_.in_lockstep || followers.empty())
      return llvm::to_vector(llvm::seq(1U, finished_ + 1));
    return followers;
  }

  void copy_all(llvm::ArrayRef<llvm::AllocaInst*> from, llvm::ArrayRef<llvm::AllocaInst*> to) {
    for (auto [source, target] : llvm::zip(from, to))
      builder_.CreateStore(builder_.read(source), target);
  }

  entry_builder& builder_;
  const barrier_regions& regions_;
  vector_plan plan_;
  unsigned finished_;
  llvm::AllocaInst* next_;
  llvm::Value* vector_count_;
  std::vector<llvm::AllocaInst*> saved_;
};

}  // namespace

void form_group_loops(kernel_module& kernel) {
  const kernel_variant& variant = kernel.request.variant;
  if (kind_of(*kernel.entry, variant) != launch_kind::nd_range) return;
  const barrier_regions regions = split_at_barriers(kernel);
  entry_builder builder(kernel);
  const std::array counts = {builder.sizes.groups(0), builder.sizes.groups(1),
                             builder.sizes.groups(2)};
  entry_builder::odometer group(builder, builder.first,
                                llvm::ArrayRef(counts).take_front(variant.dimensions));
  group_runner runner(builder, regions, variant);
  builder.repeat(builder.first, builder.last, 1, [&](llvm::Value* /*linear_id*/) {
    builder[parameter::x] = group.read(0);
    builder[parameter::y] = group.read(1);
    builder[parameter::z] = group.read(2);
    runner.run_group();
    group.advance();
  });
  builder.finish();
}

}  // namespace spoke::cpu
