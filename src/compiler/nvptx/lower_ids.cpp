#include <array>

#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/nvptx/passes.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::nvptx {
namespace {

namespace intrinsic = llvm::Intrinsic;
using registers = std::array<intrinsic::ID, 3>;

constexpr registers thread_ids = {intrinsic::nvvm_read_ptx_sreg_tid_x,
                                  intrinsic::nvvm_read_ptx_sreg_tid_y,
                                  intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr registers block_sizes = {intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                   intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                   intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr registers block_ids = {intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                 intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                 intrinsic::nvvm_read_ptx_sreg_ctaid_z};
// Where NVIDIA's OpenCL driver, which splits large grids, puts a piece's first block.
constexpr registers first_block_ids = {intrinsic::nvvm_read_ptx_sreg_envreg0,
                                       intrinsic::nvvm_read_ptx_sreg_envreg1,
                                       intrinsic::nvvm_read_ptx_sreg_envreg2};

// Local ids and sizes are 32 bits wide. So are the others, if the launch is small.
class id_builder {
 public:
  id_builder(kernel_module& kernel, llvm::CallInst& call)
      : kernel_(kernel),
        module_(*kernel.module),
        variant_(kernel.request.variant),
        builder_(&call),
        index_type_(builder_.getIntNTy(variant_.small_indices ? 32 : 64)) {}

  llvm::Value* build(builtin which, llvm::CallInst& call) {
    if (which == builtin::local_memory) return to_generic(dynamic_shared_memory());
    if (which == builtin::is_local)
      return builder_.CreateIntrinsic(intrinsic::nvvm_isspacep_shared, {call.getArgOperand(0)});
    if (which == builtin::scratch_memory)
      return to_generic(
          load_from_frame(builder_, builder_.getPtrTy(global_space), offsetof(ptx_frame, scratch)));
    if (which == builtin::sub_group_max_size) return builder_.getInt32(ptx_warp_size);
    if (which == builtin::sub_group_id)
      return builder_.CreateUDiv(linear_local_id(), builder_.getInt32(ptx_warp_size));
    if (which == builtin::sub_group_local_id)
      return builder_.CreateURem(linear_local_id(), builder_.getInt32(ptx_warp_size));
    return builder_.CreateZExt(on_axis(which, axis_of(call)), call.getType(), "", true);
  }

 private:
  llvm::Value* on_axis(builtin which, unsigned axis) {
    using enum builtin;
    if (axis >= variant_.dimensions)
      return builder_.getInt32(which == global_id || which == local_id || which == group_id ? 0
                                                                                            : 1);
    switch (which) {
      case local_id:
        return read_local_id(axis);
      case local_size:
        return read_local_size(axis);
      case group_id:
        return read_group_id(axis);
      case group_count:
        return read_frame(offsetof(ptx_frame, group_count), axis);
      case global_size:
        return read_frame(offsetof(ptx_frame, global_size), axis);
      default:
        llvm::Value* group = read_group_id(axis);
        llvm::Value* size = read_local_size(axis);
        return multiply_add(group, size, read_local_id(axis));
    }
  }

  llvm::Value* read(const registers& which, unsigned axis) {
    return builder_.CreateIntrinsic(which[axis], {});
  }

  llvm::Value* read_frame(std::size_t field, unsigned axis) {
    return load_from_frame(builder_, index_type_, field + axis * sizeof(std::uint64_t));
  }

  llvm::Value* multiply_add(llvm::Value* left, llvm::Value* right, llvm::Value* addend) {
    llvm::Type* type = left->getType();
    llvm::Value* product =
        builder_.CreateMul(left, builder_.CreateZExt(right, type), "", true, true);
    return builder_.CreateAdd(product, builder_.CreateZExt(addend, type), "", true, true);
  }

  bool is_folded(unsigned axis) const { return axis != 0 && ptx_folds_group(variant_); }

  llvm::Value* read_local_size(unsigned axis) {
    if (variant_.kind == launch_kind::nd_range && variant_.local_size[axis] != 0)
      return builder_.getInt32(variant_.local_size[axis]);
    if (!is_folded(axis)) return read(block_sizes, axis);
    llvm::Value* height =
        load_from_frame(builder_, builder_.getInt32Ty(), offsetof(ptx_frame, local_size_1));
    return axis == 1 ? height : builder_.CreateUDiv(read(block_sizes, 1), height);
  }

  llvm::Value* read_local_id(unsigned axis) {
    if (!is_folded(axis)) return read(thread_ids, axis);
    llvm::Value* row = read(thread_ids, 1);
    llvm::Value* height = read_local_size(1);
    return axis == 1 ? builder_.CreateURem(row, height) : builder_.CreateUDiv(row, height);
  }

  // A small launch always fits in the grid's x.
  llvm::Value* read_group_id(unsigned axis) {
    llvm::Value* block = read(block_ids, axis);
    if (is_for_opencl(kernel_))
      block = builder_.CreateAdd(block, read(first_block_ids, axis), "", true, true);
    block = builder_.CreateZExt(block, index_type_);
    if (axis == 0 && variant_.small_indices) return block;
    return builder_.CreateAdd(block, read_frame(offsetof(ptx_frame, first_group), axis), "", true,
                              true);
  }

  llvm::Value* linear_local_id() {
    llvm::Value* id = builder_.getInt32(0);
    for (unsigned axis = variant_.dimensions; axis-- > 0;) {
      llvm::Value* size = read_local_size(axis);
      id = multiply_add(id, size, read_local_id(axis));
    }
    return id;
  }

  llvm::Value* dynamic_shared_memory() {
    if (llvm::Argument* parameter = local_memory_parameter_of(*kernel_.entry)) return parameter;
    constexpr llvm::StringLiteral name = "spoke_local_memory";
    if (llvm::GlobalVariable* declared = module_.getNamedGlobal(name)) return declared;
    auto* memory =
        new llvm::GlobalVariable(module_, llvm::ArrayType::get(builder_.getInt8Ty(), 0), false,
                                 llvm::GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                 llvm::GlobalValue::NotThreadLocal, shared_space);
    memory->setAlignment(llvm::Align(abi::builtin_memory_alignment));
    return memory;
  }

  llvm::Value* to_generic(llvm::Value* pointer) {
    return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy());
  }

  kernel_module& kernel_;
  llvm::Module& module_;
  const kernel_variant& variant_;
  llvm::IRBuilder<> builder_;
  llvm::Type* index_type_;
};

}  // namespace

void lower_ids(kernel_module& kernel) {
  using enum builtin;
  for (const builtin which :
       {global_id, global_size, local_id, local_size, group_id, group_count, sub_group_id,
        sub_group_local_id, sub_group_max_size, local_memory, scratch_memory, is_local})
    for (llvm::CallInst* call : calls_to(which, *kernel.entry)) {
      call->replaceAllUsesWith(id_builder(kernel, *call).build(which, *call));
      call->eraseFromParent();
    }
}

}  // namespace spoke::nvptx
