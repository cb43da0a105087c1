// The plugin "spoke-names FILE" lists every name that the preprocessor meets, a line for each. A
// macro of any other name cannot change what was read, which lets spoke++ share precompiled
// headers.
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/raw_ostream.h>

namespace spoke::plugin {
namespace {

struct name_writer : clang::PPCallbacks {
  name_writer(const clang::Preprocessor& reader, std::string path)
      : preprocessor(reader), file(std::move(path)) {}

  // The driver keeps no header whose list is missing.
  void EndOfMainFile() override {
    std::error_code problem;
    llvm::raw_fd_ostream names(file, problem);
    if (problem) return;
    names << '\n';
    for (const auto& entry : preprocessor.getIdentifierTable()) names << entry.getKey() << '\n';
  }

  const clang::Preprocessor& preprocessor;
  std::string file;
};

struct list_action : clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<name_writer>(preprocessor, file));
    return std::make_unique<clang::ASTConsumer>();
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>& words) override {
    if (!words.empty()) file = words.front();
    return !file.empty();
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

  std::string file;
};

const clang::FrontendPluginRegistry::Add<list_action> action_entry("spoke-names", "");

}  // namespace
}  // namespace spoke::plugin
