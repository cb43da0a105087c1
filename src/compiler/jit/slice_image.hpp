// Reading an image takes time for each function in it, even lazily. So a large one is read once,
// and each compilation starts from a copy of the part that it needs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>

namespace spoke {

// Bitcode with the globals named `symbols` and all that they reach. Nothing if the whole image
// serves as well. Thread-safe.
std::optional<std::string> slice_image(std::string_view image, llvm::ArrayRef<std::string> symbols);

// Functions' bodies are read from `image` when they are needed, so it must outlive the module.
std::unique_ptr<llvm::Module> read_lazily(std::string_view image, llvm::LLVMContext& context);

std::string bitcode_of(const llvm::Module& module);

}  // namespace spoke
