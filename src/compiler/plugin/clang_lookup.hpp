// Finds declarations of Spoke's headers in the syntax tree.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

namespace spoke::plugin {

template <typename Declaration>
Declaration* find_in(clang::DeclContext* scope, llvm::StringRef name) {
  if (scope == nullptr) return nullptr;
  return scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Declaration>();
}

inline clang::NamespaceDecl* find_sycl(clang::ASTContext& context) {
  return find_in<clang::NamespaceDecl>(context.getTranslationUnitDecl(), "sycl");
}

// Its arguments are the name, the user's function object and the body. Null without the headers.
inline clang::FunctionTemplateDecl* find_kernel_entry(clang::ASTContext& context) {
  return find_in<clang::FunctionTemplateDecl>(
      find_in<clang::NamespaceDecl>(find_sycl(context), "detail"), "kernel_entry");
}

}  // namespace spoke::plugin
