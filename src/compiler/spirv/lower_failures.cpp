#include "compiler/spirv/passes.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {

void lower_failures(kernel_module& kernel) {
  llvm::PHINode* message = gather_failures(kernel);
  if (message == nullptr) return;
  llvm::IRBuilder<> builder(message->getParent());
  llvm::Type* pointer = builder.getPtrTy(global_space);
  report_failure(
      builder, kernel.request.source_name, message,
      {load_from_frame(builder, builder.getInt32Ty(), offsetof(spirv_frame, launch_number)),
       load_from_frame(builder, pointer, offsetof(spirv_frame, last_failure)),
       load_from_frame(builder, pointer, offsetof(spirv_frame, failures))});
  builder.CreateRetVoid()->setMetadata(failure_mark, llvm::MDNode::get(builder.getContext(), {}));
}

}  // namespace spoke::spirv
