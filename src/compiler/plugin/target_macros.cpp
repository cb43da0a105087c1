#include "compiler/plugin/target_macros.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace spoke::plugin {
namespace {

using clang::SourceLocation;

// A process compiles one file. Its second parse shows no warnings, so it borrows the first's.
struct file_state {
  clang::DiagnosticsEngine* first_parse = nullptr;
  bool has_warned = false;
} file;

class condition_watcher : public clang::PPCallbacks {
 public:
  explicit condition_watcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void If(SourceLocation place, clang::SourceRange, ConditionValueKind) override { scan(place); }
  void Elif(SourceLocation place, clang::SourceRange, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated) scan(place);
  }
  void Ifdef(SourceLocation place, const clang::Token&, const clang::MacroDefinition&) override {
    scan(place);
  }
  void Ifndef(SourceLocation place, const clang::Token&, const clang::MacroDefinition&) override {
    scan(place);
  }

 private:
  // No callback sees a bare name in a condition, so this reads the directive again.
  void scan(SourceLocation directive) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (file.has_warned || sources.isInSystemHeader(directive)) return;
    const auto [id, offset] = sources.getDecomposedLoc(directive);
    const llvm::StringRef text = sources.getBufferData(id);
    clang::Lexer lexer(sources.getLocForStartOfFile(id), preprocessor_.getLangOpts(), text.begin(),
                       text.begin() + offset, text.end());
    lexer.setParsingPreprocessorDirective(true);
    clang::Token token;
    do {
      lexer.LexFromRawLexer(token);
      if (token.is(clang::tok::raw_identifier) && is_missing(token.getRawIdentifier()))
        return warn(token);
    } while (!token.isOneOf(clang::tok::eod, clang::tok::eof));
  }

  bool is_missing(llvm::StringRef name) const {
    if (name != "__SPIR__" && name != "__NVPTX__") return false;
    return llvm::none_of(std::array{"SPOKE_NO_TARGET_MACRO_WARNING", "SPOKE_SPIR_IN_KERNELS",
                                    "__SPIR__", "__NVPTX__"},
                         [&](const char* macro) { return preprocessor_.isMacroDefined(macro); });
  }

  void warn(const clang::Token& name) const {
    file.has_warned = true;
    clang::DiagnosticsEngine& diagnostics = *file.first_parse;
    if (diagnostics.getIgnoreAllWarnings()) return;
    const bool is_first_parse = &diagnostics == &preprocessor_.getDiagnostics();
    const std::string place = name.getLocation().printToString(preprocessor_.getSourceManager());
    // A program that builds with DPC++ and -Werror must build here too.
    const bool are_errors = diagnostics.getWarningsAsErrors();
    diagnostics.setWarningsAsErrors(false);
    diagnostics.Report(is_first_parse ? name.getLocation() : SourceLocation(),
                       diagnostics.getCustomDiagID(
                           clang::DiagnosticsEngine::Warning,
                           "%0 tests %1, which Spoke does not define because one binary serves "
                           "every device. If kernels are empty without it, pass "
                           "-fspoke-define-spir; if not, -Wno-spoke-target-macros hides this"))
        << (is_first_parse ? "this line" : place) << name.getRawIdentifier();
    diagnostics.setWarningsAsErrors(are_errors);
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void watch_target_macros(clang::CompilerInstance& compiler) {
  if (file.first_parse == nullptr) file.first_parse = &compiler.getDiagnostics();
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<condition_watcher>(preprocessor));
}

}  // namespace spoke::plugin
