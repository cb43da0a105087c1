// A plugin for clang-tidy that hides system headers from its checks. Their findings are never
// shown, but finding a node's parent walks all of them, which is most of the time for a file.
//
// It also hides what is the same in every file that includes <sycl/sycl.hpp>, which is all but the
// templates that the file instantiates. scripts/lint checks that header once, as a file of its own.
#include <memory>
#include <string>
#include <vector>

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

bool comes_with_sycl_header(const clang::SourceManager& sources, clang::SourceLocation place) {
  for (place = sources.getExpansionLoc(place);;) {
    const clang::SourceLocation includer = sources.getIncludeLoc(sources.getFileID(place));
    if (includer.isInvalid()) return false;
    if (sources.getFilename(place).ends_with("/sycl/sycl.hpp")) return true;
    place = includer;
  }
}

// Instantiations belong to the first declaration of their template.
bool holds_instantiation(const clang::Decl* declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration))
    return function->isCanonicalDecl() &&
           llvm::any_of(function->specializations(), [](auto* each) { return each->hasBody(); });
  if (const auto* type = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration))
    return type->isCanonicalDecl() && !type->specializations().empty();
  if (const auto* named_friend = llvm::dyn_cast<clang::FriendDecl>(declaration))
    return named_friend->getFriendDecl() != nullptr &&
           holds_instantiation(named_friend->getFriendDecl());
  if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration))
    return llvm::any_of(record->decls(), holds_instantiation);
  return llvm::isa<clang::VarTemplateDecl>(declaration);
}

void add_instantiations(clang::Decl* declaration, std::vector<clang::Decl*>& scope) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
    for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration)->decls())
      add_instantiations(member, scope);
  else if (holds_instantiation(declaration))
    scope.push_back(declaration);
}

class narrow_scope : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext& context) override {
    const clang::SourceManager& sources = context.getSourceManager();
    std::vector<clang::Decl*> own;
    // The precompiled headers hold only system headers, and stay unread.
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
      if (sources.isInSystemHeader(declaration->getLocation())) continue;
      if (comes_with_sycl_header(sources, declaration->getLocation()))
        add_instantiations(declaration, own);
      else
        own.push_back(declaration);
    }
    context.setTraversalScope(own);
  }
};

class own_code_only : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                        llvm::StringRef) override {
    return std::make_unique<narrow_scope>();
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<own_code_only> registration("own-code-only", "");

}  // namespace
