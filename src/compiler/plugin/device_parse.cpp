#include "compiler/plugin/device_parse.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>

#include "compiler/plugin/identify_kernels.hpp"
#include "compiler/plugin/target_macros.hpp"

namespace spoke::plugin {
namespace {

constexpr llvm::StringLiteral device_macro = "__SYCL_DEVICE_ONLY__";

struct second_parse {
  std::shared_ptr<clang::CompilerInvocation> invocation;  // null if the file needs none
  // The first parse's, so that its dependency file also lists what only the second includes.
  std::vector<std::shared_ptr<clang::DependencyCollector>> collectors;
};

second_parse& pending_parse() {
  static second_parse parse;
  return parse;
}

std::shared_ptr<clang::CompilerInvocation> for_device(const clang::CompilerInvocation& first) {
  auto second = std::make_shared<clang::CompilerInvocation>(first);
  clang::PreprocessorOptions& macros = second->getPreprocessorOpts();
  macros.addMacroDef(device_macro);
  // Code for other compilers names address spaces under the macro. Spoke infers them.
  for (const char* space : {"constant", "generic", "global", "local", "private"})
    macros.addMacroDef(std::string("opencl_") + space + "=");
  second->getDependencyOutputOpts() = {};
  second->getDiagnosticOpts().IgnoreWarnings = true;
  second->getDiagnosticOpts().VerifyDiagnostics = false;
  second->getDiagnosticOpts().DiagnosticSerializationFile.clear();
  second->getFrontendOpts().DisableFree = false;
  second->getCodeGenOpts().CoverageMapping = false;
  return second;
}

struct first_error : clang::DiagnosticConsumer {
  std::string text;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level < clang::DiagnosticsEngine::Error || !text.empty()) return;
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      text = sources.getFileLoc(diagnostic.getLocation()).printToString(sources) + ": ";
    }
    llvm::SmallString<256> message;
    diagnostic.FormatDiagnostic(message);
    text += message;
  }
};

// Stops where the pass would start.
class generate_action : public clang::ASTFrontendAction {
 public:
  generate_action(llvm::LLVMContext& context, std::unique_ptr<llvm::Module>& result)
      : context_(context), result_(result) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    auto generator = clang::CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override { result_ = generator_->ReleaseModule(); }

  llvm::LLVMContext& context_;
  std::unique_ptr<llvm::Module>& result_;
  clang::CodeGenerator* generator_ = nullptr;
};

// Whether the device's branches use SYCL_EXTERNAL, and so may define a function that the host
// lacks.
class find_external_action : public clang::PreprocessOnlyAction {
 public:
  bool is_found() const { return is_found_; }

 private:
  struct watcher : clang::PPCallbacks {
    explicit watcher(bool& flag) : is_found(flag) {}
    void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                      const clang::MacroArgs*) override {
      if (name.getIdentifierInfo()->isStr("SYCL_EXTERNAL")) is_found = true;
    }
    bool& is_found;
  };

  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    watch_target_macros(compiler);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<watcher>(is_found_));
    return true;
  }

  bool is_found_ = false;
};

// Returns the first error, if the action fails.
std::optional<std::string> run(clang::FrontendAction& action, const second_parse& parse) {
  first_error errors;
  clang::CompilerInstance compiler(std::make_shared<clang::CompilerInvocation>(*parse.invocation));
  compiler.getDependencyCollectors() = parse.collectors;
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  compiler.setVerboseOutputStream(llvm::nulls());
  if (compiler.ExecuteAction(action)) return std::nullopt;
  return errors.text;
}

// The preprocessor records a name only when it reads it outside a skipped block.
bool has_met(const clang::Preprocessor& preprocessor, llvm::StringRef name) {
  return preprocessor.getIdentifierTable().find(name) != preprocessor.getIdentifierTable().end();
}

}  // namespace

void prepare_device_parse(clang::CompilerInstance& compiler) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  pending_parse() = {};
  const bool needs_spir =
      preprocessor.isMacroDefined("SPOKE_SPIR_IN_KERNELS") && has_met(preprocessor, "__SPIR__");
  if (!needs_spir && !has_met(preprocessor, device_macro)) return;
  if (preprocessor.isMacroDefined("SPOKE_SINGLE_PARSE")) return;
  if (preprocessor.TUKind == clang::TU_Prefix) {
    clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
    diagnostics.Report(diagnostics.getCustomDiagID(
        clang::DiagnosticsEngine::Warning,
        "this header tests __SYCL_DEVICE_ONLY__, and kernels will get its host branches if it is "
        "precompiled; include it in the ordinary way, or define SPOKE_SINGLE_PARSE"));
    return;
  }
  identify_kernels(compiler.getASTContext());
  if (preprocessor.isMacroDefined(device_macro)) return;
  pending_parse() = {for_device(compiler.getInvocation()), compiler.getDependencyCollectors()};
  if (preprocessor.isMacroDefined("SPOKE_SPIR_IN_KERNELS"))
    pending_parse().invocation->getPreprocessorOpts().addMacroDef("__SPIR__");
}

}  // namespace spoke::plugin

void spoke_parse_for_device(llvm::LLVMContext& context, bool has_device_code,
                            std::unique_ptr<llvm::Module>& result, std::string& problem) {
  using namespace spoke::plugin;
  const second_parse parse = std::exchange(pending_parse(), {});
  if (!parse.invocation) return;
  if (parse.invocation->getFrontendOpts().Inputs.front().getFile() == "-") {
    problem = "standard input cannot be read twice";
    return;
  }
  // Most files of a large program have no kernel, and preprocessing costs a fraction of parsing.
  if (find_external_action search; !has_device_code && !run(search, parse) && !search.is_found())
    return;
  generate_action action(context, result);
  if (const std::optional<std::string> error = run(action, parse)) {
    result = nullptr;
    problem = *error;
  }
}
