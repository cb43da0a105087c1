// A trap would ruin the CUDA context, so a thread that fails reports it and exits. Barriers and
// warp instructions do not wait for a thread that has exited.
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/nvptx/passes.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::nvptx {

void lower_failures(kernel_module& kernel) {
  llvm::PHINode* message = gather_failures(kernel);
  if (message == nullptr) return;
  llvm::IRBuilder<> builder(message->getParent());
  llvm::Type* pointer = builder.getPtrTy(global_space);
  report_failure(
      builder, kernel.request.source_name, message,
      {load_from_frame(builder, builder.getInt64Ty(), offsetof(ptx_frame, launch_number)),
       load_from_frame(builder, pointer, offsetof(ptx_frame, last_failure)),
       load_from_frame(builder, pointer, offsetof(ptx_frame, failures))});
  builder.CreateIntrinsic(llvm::Intrinsic::nvvm_exit, {});
  builder.CreateUnreachable();
}

}  // namespace spoke::nvptx
