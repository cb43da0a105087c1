#include "compiler/jit/kernel_module.hpp"

#include <llvm/Linker/Linker.h>

#include "compiler/jit/slice_image.hpp"
#include "support/error.hpp"

namespace spoke {

void remark(kernel_module& kernel, std::string_view line) {
  auto& text = kernel.properties.remarks;
  const std::size_t used = std::string_view(text.data()).size();
  if (used + line.size() + 1 >= text.size()) return;
  line.copy(text.data() + used, line.size());
  text[used + line.size()] = '\n';
}

kernel_module load_kernel(const compile_request& request, llvm::LLVMContext& context) {
  const auto slice = slice_image(request.bitcode, std::string(request.symbol));
  std::unique_ptr<llvm::Module> image = read_lazily(slice ? *slice : request.bitcode, context);
  const llvm::Function* source = image->getFunction(request.symbol);
  if (source == nullptr)
    fail(error_kind::build, "its embedded code lacks {}. Rebuild the program", request.symbol);

  // Linking against a declaration reads only the functions that this kernel reaches.
  auto module = std::make_unique<llvm::Module>("kernel", context);
  module->setTargetTriple(image->getTargetTriple());
  module->setDataLayout(image->getDataLayout());
  module->getOrInsertFunction(source->getName(), source->getFunctionType());
  if (llvm::Linker::linkModules(*module, std::move(image), llvm::Linker::LinkOnlyNeeded))
    fail(error_kind::build, "its embedded code is damaged. Rebuild the program");

  llvm::Function* entry = module->getFunction(request.symbol);
  for (llvm::GlobalObject& object : module->global_objects()) {
    object.setComdat(nullptr);
    if (!object.isDeclaration() && &object != entry)
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
  entry->setVisibility(llvm::GlobalValue::DefaultVisibility);
  return {request, std::move(module), entry, nullptr, {}};
}

}  // namespace spoke
