#include "compiler/jit/constant_bytes.hpp"
#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

bool holds_vector(const llvm::Type* type) {
  return type->isVectorTy() || llvm::any_of(type->subtypes(), holds_vector);
}

void flatten(llvm::GlobalVariable& variable) {
  const constant_bytes contents(variable);
  const llvm::StringRef bytes(reinterpret_cast<const char*>(contents.words.data()),
                              contents.layout.getTypeAllocSize(variable.getValueType()));
  llvm::SmallVector<llvm::Constant*> parts;
  std::uint64_t done = 0;
  const auto add_bytes_before = [&](std::uint64_t end) {
    if (end > done)
      parts.push_back(
          llvm::ConstantDataArray::getString(variable.getContext(), bytes.slice(done, end), false));
  };
  for (const auto& [offset, address] : contents.addresses) {
    add_bytes_before(offset);
    parts.push_back(address);
    done = offset + contents.layout.getTypeAllocSize(address->getType());
  }
  add_bytes_before(bytes.size());
  variable.setAlignment(contents.layout.getPreferredAlign(&variable));
  variable.replaceInitializer(llvm::ConstantStruct::getAnon(variable.getContext(), parts, true));
}

}  // namespace

void flatten_constants(kernel_module& kernel) {
  for (llvm::GlobalVariable& variable : kernel.module->globals())
    if (variable.hasInitializer() && !llvm::isa<llvm::UndefValue>(variable.getInitializer()) &&
        holds_vector(variable.getValueType()))
      flatten(variable);
}

}  // namespace spoke::nvptx
