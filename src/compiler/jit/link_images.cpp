#include "compiler/jit/link_images.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "compiler/jit/diagnostics.hpp"
#include "compiler/jit/slice_image.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

std::string constant_name(std::uint32_t position) {
  return std::string(constant_symbol_prefix) + std::to_string(position);
}

llvm::GlobalVariable* constant_at(llvm::Module& image, std::uint32_t position) {
  llvm::GlobalVariable* found = image.getNamedGlobal(constant_name(position));
  if (found == nullptr)
    fail(error_kind::build, "its embedded code lacks a constant. Rebuild the program");
  return found;
}

std::optional<std::string> slice_for(const link_input& input) {
  std::vector<std::string> names(input.symbols.begin(), input.symbols.end());
  for (const auto& variable : input.variables) names.push_back(constant_name(variable.first));
  for (const auto& constant : input.constants) names.push_back(constant_name(constant.first));
  return slice_image(input.bitcode, names);
}

std::unique_ptr<llvm::Module> read_input(const link_input& input, std::string_view bitcode,
                                         llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> image = read_lazily(bitcode, context);
  // Another image may have a different function under the name of one that is not asked for.
  for (llvm::Function& function : *image)
    if (!function.isDeclaration() &&
        !llvm::is_contained(input.symbols, std::string_view(function.getName())))
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (const auto& [position, offset] : input.variables) {
    llvm::GlobalVariable* variable = constant_at(*image, position);
    const std::string name = std::string(variable_symbol_prefix) + std::to_string(offset);
    // Each parse of a file has its own position for a variable.
    if (llvm::GlobalVariable* same = image->getNamedGlobal(name))
      variable->replaceAllUsesWith(same);
    else
      variable->setName(name);
  }
  for (const auto& [position, bytes] : input.constants) {
    llvm::GlobalVariable* constant = constant_at(*image, position);
    constant->setInitializer(llvm::ConstantDataArray::getString(context, bytes, false));
    constant->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  return image;
}

// Puts `entry(pointer) { old_entry(*pointer); }` under the entry's name.
void take_closure_by_address(llvm::Function& inner, const link_request& request) {
  llvm::LLVMContext& context = inner.getContext();
  llvm::Function* outer = llvm::Function::Create(
      inner.getFunctionType(), llvm::GlobalValue::ExternalLinkage, "", inner.getParent());
  outer->takeName(&inner);
  outer->setDoesNotThrow();
  inner.setLinkage(llvm::GlobalValue::InternalLinkage);
  llvm::AttrBuilder facts(context);
  inner.getArg(0)->addAttrs(facts.addAttribute(llvm::Attribute::NoAlias)
                                .addDereferenceableAttr(request.closure_size)
                                .addAlignmentAttr(request.closure_alignment));
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "", outer));
  builder.CreateCall(&inner, builder.CreateLoad(builder.getPtrTy(), outer->getArg(0)));
  builder.CreateRetVoid();
}

}  // namespace

std::string link_images(const link_request& request, std::string_view entry) {
  llvm::LLVMContext context;
  const diagnostic_log log(context);
  llvm::Module linked("linked", context);

  // Linking against declarations reads only what they reach. With all of them there from the
  // start, two images may call each other.
  const auto slices = llvm::map_to_vector(request.inputs, slice_for);
  std::vector<std::unique_ptr<llvm::Module>> images;
  for (const auto& [input, slice] : llvm::zip(request.inputs, slices)) {
    const llvm::Module& image =
        *images.emplace_back(read_input(input, slice ? *slice : input.bitcode, context));
    for (const std::string_view symbol : input.symbols) {
      const llvm::Function* function = image.getFunction(symbol);
      if (function == nullptr)
        fail(error_kind::build, "its embedded code lacks {}. Rebuild the program", symbol);
      linked.getOrInsertFunction(symbol, function->getFunctionType());
    }
  }
  for (std::unique_ptr<llvm::Module>& image : images)
    if (llvm::Linker::linkModules(linked, std::move(image), llvm::Linker::LinkOnlyNeeded)) {
      log.throw_if_failed();
      fail(error_kind::build, "its embedded code is damaged. Rebuild the program");
    }
  if (request.closure_by_address) take_closure_by_address(*linked.getFunction(entry), request);
  return bitcode_of(linked);
}

}  // namespace spoke
