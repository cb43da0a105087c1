// The pass that splits a translation unit into host code and an embedded device image.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "compiler/plugin/adopt_device_parse.hpp"
#include "compiler/plugin/check_device_code.hpp"
#include "compiler/plugin/clone_device_code.hpp"
#include "compiler/plugin/embed_image.hpp"
#include "compiler/plugin/find_kernels.hpp"
#include "compiler/plugin/find_requirements.hpp"
#include "compiler/plugin/finish_host.hpp"
#include "compiler/plugin/specialization_constants.hpp"

namespace spoke::plugin {
namespace {

// What a pipeline of opt can ask for: "spoke-embed" as clang runs it, or "spoke-embed<print>",
// which also shows the device module.
struct embed_pass : llvm::PassInfoMixin<embed_pass> {
  bool prints_image = false;

  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module& host, llvm::ModuleAnalysisManager& analyses) const {
    device_code code = find_kernels(host);
    declare_constants(host, code.constants);
    const std::unique_ptr<llvm::Module> second_parse = adopt_device_parse(host, code);
    if (code.kernels.empty() && code.exports.empty())
      restore_constants(host, code.constants);
    else
      move_to_image(
          host, code,
          analyses.getResult<llvm::FunctionAnalysisManagerModuleProxy>(host).getManager());
    define_host_builtins(host);  // last: only what the host still calls needs a body
    return llvm::PreservedAnalyses::none();
  }

  void move_to_image(llvm::Module& host, device_code& code,
                     llvm::FunctionAnalysisManager& analyses) const {
    const std::unique_ptr<llvm::Module> device = clone_device_code(host, code);
    restore_constants(host, code.constants);
    find_declared_aspects(*device, code);
    check_device_code(*device, code, analyses);
    erase_unreached(*device, code);  // after the check, which may inline
    find_requirements(code);

    llvm::SmallVector<llvm::GlobalValue*> marked;
    for (const kernel& each : code.kernels)
      for (llvm::Value* operand : each.marker->operands())
        if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand)) marked.push_back(global);
    llvm::GlobalVariable& descriptors = embed_image(host, *device, code);
    erase_unused(marked);
    hide_launchers(descriptors);
    if (prints_image) device->print(llvm::outs(), nullptr);
  }
};

void register_passes(llvm::PassBuilder& builder) {
  // First in the pipeline, so that kernels are not yet optimised or instrumented for the host.
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(embed_pass());
      });
  builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::ModulePassManager& passes,
                                             llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
    const bool prints_image = name.consume_back("<print>");
    if (name != "spoke-embed") return false;
    passes.addPass(embed_pass{{}, prints_image});
    return true;
  });
}

}  // namespace
}  // namespace spoke::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "spoke", "1", spoke::plugin::register_passes};
}
