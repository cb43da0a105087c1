#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/group_steps.hpp"

namespace spoke {

void lower_partial_groups(kernel_module& kernel) {
  const code_format format = kernel.request.target.format;
  const bool names_lanes = format == code_format::ptx || format == code_format::opencl_ptx;
  llvm::IRBuilder<> builder(kernel.module->getContext());
  const auto lanes_of = [&](llvm::CallInst& call) {
    return builder.CreateTrunc(call.getArgOperand(0), builder.getInt32Ty());
  };
  const auto constant = [&](auto value) { return builder.getInt32(static_cast<unsigned>(value)); };

  for (llvm::CallInst* call : calls_to(group_builtin::shuffle_among, *kernel.entry)) {
    builder.SetInsertPoint(call);
    llvm::Value* value = call->getArgOperand(1);
    llvm::Value* source = call->getArgOperand(2);
    call->replaceAllUsesWith(
        names_lanes ? builder.CreateIntrinsic(llvm::Intrinsic::nvvm_shfl_sync_idx_i32,
                                              {lanes_of(*call), value, source, constant(31)})
                    : call_builtin(builder, builtin::shuffle, call->getType(), {value, source}));
    call->eraseFromParent();
  }
  for (llvm::CallInst* call : calls_to(group_builtin::barrier_among, *kernel.entry)) {
    builder.SetInsertPoint(call);
    if (names_lanes)
      builder.CreateIntrinsic(llvm::Intrinsic::nvvm_bar_warp_sync, {lanes_of(*call)});
    else if (format == code_format::spirv)  // its barrier needs the whole sub-group
      call_builtin(builder, builtin::fence, builder.getVoidTy(),
                   {constant(abi::order::acq_rel), constant(abi::scope::work_group)});
    else
      call_builtin(builder, builtin::barrier, builder.getVoidTy(),
                   {constant(abi::scope::sub_group)});
    call->eraseFromParent();
  }
}

}  // namespace spoke
