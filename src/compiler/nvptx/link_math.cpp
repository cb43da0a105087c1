// libdevice names the C functions __nv_sinf and so on. libclc has OpenCL's, with mangled names.
#include <string>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>

#include "compiler/ir/math_functions.hpp"
#include "compiler/nvptx/libclc_repairs.hpp"
#include "compiler/nvptx/passes.hpp"
#include "support/error.hpp"

namespace spoke::nvptx {
namespace {

[[noreturn]] void refuse_library(const kernel_module& kernel, const std::string& reason) {
  fail(error_kind::build,
       "it needs a math library, and '{}' cannot be used: {}. Set SPOKE_CUDA_MATH_LIBRARY to the "
       "path of a CUDA toolkit's libdevice.10.bc, or to 'libclc' for the library that Spoke "
       "carries.",
       kernel.request.target.math_library, reason);
}

// Makes a library agree with the kernel about the target and the module's flags.
std::unique_ptr<llvm::Module> adapted(const kernel_module& kernel,
                                      std::unique_ptr<llvm::Module> library) {
  library->setTargetTriple(kernel.module->getTargetTriple());
  library->setDataLayout(kernel.module->getDataLayout());
  while (!library->named_metadata_empty())
    library->eraseNamedMetadata(&*library->named_metadata_begin());
  return library;
}

// Only the bodies that the kernel reaches are ever parsed.
std::unique_ptr<llvm::Module> open_library(const kernel_module& kernel) {
  auto file = llvm::MemoryBuffer::getFile(kernel.request.target.math_library);
  if (!file) refuse_library(kernel, file.getError().message());
  auto opened = llvm::getOwningLazyBitcodeModule(std::move(*file), kernel.module->getContext());
  if (!opened) refuse_library(kernel, llvm::toString(opened.takeError()));

  if (!(*opened)->getTargetTriple().isNVPTX()) refuse_library(kernel, "it is not made for NVPTX");
  return adapted(kernel, std::move(*opened));
}

std::unique_ptr<llvm::Module> open_repairs(const kernel_module& kernel) {
  return adapted(kernel, llvm::cantFail(llvm::getLazyBitcodeModule(
                             {libclc_repairs_bitcode(), "repairs"}, kernel.module->getContext())));
}

std::string opencl_symbol(const math_function& function, const llvm::FunctionType& type) {
  const llvm::StringRef name = function.name == "scalbn" ? "ldexp" : function.name;
  const std::string real = function.is_float ? "f" : "d";
  std::string symbol = fmt::format("_Z{}{}", name.size(), name.str());
  if (name == "sincos") return symbol + real + "P" + real;
  for (const llvm::Type* parameter : type.params()) {
    if (parameter->isPointerTy())
      symbol += name == "modf" ? "P" + real : "Pi";
    else
      symbol += parameter->isIntegerTy() ? "i" : real;
  }
  return symbol;
}

// Gives the C function a body that calls the library's, or the repair of libclc's.
void forward(const kernel_module& kernel, llvm::Function& declaration,
             const math_function& function, const llvm::Module& library,
             std::unique_ptr<llvm::Module>& repairs) {
  const llvm::Function* callee = library.getFunction("__nv_" + declaration.getName().str());
  if (callee == nullptr) {
    if (!repairs) repairs = open_repairs(kernel);
    callee = repairs->getFunction("__spoke_libclc_" + declaration.getName().str());
  }
  if (callee == nullptr)
    callee = library.getFunction(opencl_symbol(function, *declaration.getFunctionType()));
  if (callee == nullptr) refuse_library(kernel, "it lacks " + declaration.getName().str());

  // OpenCL's sincos returns the sine.
  const bool returns_sine = function.name == "sincos" && callee->arg_size() == 2;
  if (!returns_sine && callee->getFunctionType() != declaration.getFunctionType())
    fail(error_kind::build, "it declares {} with other types than the C library does",
         declaration.getName().str());

  declaration.setAttributes({});
  declaration.addFnAttr(llvm::Attribute::AlwaysInline);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(declaration.getContext(), "", &declaration));
  llvm::SmallVector<llvm::Value*> arguments(llvm::make_pointer_range(declaration.args()));
  if (returns_sine) arguments.erase(arguments.begin() + 1);
  llvm::Value* result = builder.CreateCall(
      kernel.module->getOrInsertFunction(callee->getName(), callee->getFunctionType()), arguments);
  if (returns_sine) builder.CreateStore(result, declaration.getArg(1));
  if (declaration.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(result);
}

// libdevice asks how it is compiled. These are nvcc's defaults: denormals kept, exact roots.
void answer_reflection(const kernel_module& kernel) {
  llvm::Function* reflect = kernel.module->getFunction("__nvvm_reflect");
  if (reflect == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(reflect->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    llvm::StringRef question;
    llvm::getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question);
    const unsigned answer = llvm::StringSwitch<unsigned>(question)
                                .Case("__CUDA_ARCH", capability_of(kernel) * 10)
                                .Cases({"__CUDA_PREC_SQRT", "__CUDA_PREC_DIV"}, 1)
                                .Default(0);
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), answer));
    call->eraseFromParent();
  }
}

}  // namespace

void link_math(kernel_module& kernel) {
  std::unique_ptr<llvm::Module> library, repairs;
  for (llvm::Function& declaration : *kernel.module) {
    const auto function = find_math_function(declaration.getName());
    if (!function || !declaration.isDeclaration() || declaration.use_empty()) continue;
    if (!library) library = open_library(kernel);
    forward(kernel, declaration, *function, *library, repairs);
  }
  if (!library) return;

  if (repairs)  // first, because it calls the library
    llvm::Linker::linkModules(*kernel.module, std::move(repairs), llvm::Linker::LinkOnlyNeeded);
  if (llvm::Linker::linkModules(*kernel.module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    refuse_library(kernel, "it is damaged");
  for (llvm::GlobalObject& object : kernel.module->global_objects())
    if (&object != kernel.entry && !object.isDeclaration())
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (llvm::Function& function : *kernel.module)
    function.removeFnAttr("no-builtins");  // or it would not inline
  answer_reflection(kernel);
  retarget(kernel);  // the library was built for an old GPU, and would not inline
}

}  // namespace spoke::nvptx
