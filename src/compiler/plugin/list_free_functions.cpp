#include "compiler/plugin/list_free_functions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Sema/Sema.h>

namespace spoke::plugin {
namespace {

using argument_list = llvm::SmallVector<clang::TemplateArgument>;

// A definition repeats the attributes of the declarations before it.
argument_list properties_of(const clang::FunctionDecl& function) {
  argument_list types;
  for (const auto* annotation : function.specific_attrs<clang::AnnotateAttr>()) {
    if (annotation->getAnnotation() != "spoke_function_property" || annotation->args_size() != 1)
      continue;
    const clang::QualType type =
        (*annotation->args_begin())->getType()->getPointeeType().getCanonicalType();
    if (llvm::none_of(types, [&](const auto& each) { return each.getAsType() == type; }))
      types.emplace_back(type);
  }
  return types;
}

void instantiate(clang::Sema& sema, clang::FunctionTemplateDecl& lister,
                 clang::FunctionDecl& function) {
  clang::ASTContext& context = sema.Context;
  argument_list letters;
  for (const char letter : clang::ASTNameGenerator(context).getName(&function))
    letters.emplace_back(context, context.MakeIntValue(letter, context.CharTy), context.CharTy);
  const clang::TemplateArgument arguments[] = {
      {function.getCanonicalDecl(),
       context.getCanonicalType(context.getPointerType(function.getType()))},
      clang::TemplateArgument::CreatePackCopy(context, properties_of(function)),
      clang::TemplateArgument::CreatePackCopy(context, letters)};
  if (clang::FunctionDecl* made = sema.InstantiateFunctionDeclaration(
          &lister, clang::TemplateArgumentList::CreateCopy(context, arguments),
          function.getLocation()))
    sema.MarkFunctionReferenced(function.getLocation(), made);
}

}  // namespace

void free_function_lister::collect(clang::Decl& declaration) {
  if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
    if (function->hasAttr<clang::AnnotateAttr>() && function->doesThisDeclarationHaveABody() &&
        !function->isTemplated() && !function->isInvalidDecl() &&
        (method == nullptr || method->isStatic()) && !properties_of(*function).empty())
      waiting_.push_back(function);
  } else if (auto* generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    if (generic->getIdentifier() != nullptr && generic->getName() == "list_free_function" &&
        generic->getQualifiedNameAsString() == "sycl::detail::list_free_function")
      lister_ = generic;
  } else if (auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
    for (clang::Decl* member : scope->noload_decls()) collect(*member);
  }
}

void free_function_lister::visit(clang::Sema& sema, clang::Decl& declaration) {
  collect(declaration);
  if (lister_ == nullptr) return;
  for (clang::FunctionDecl* function : std::exchange(waiting_, {}))
    instantiate(sema, *lister_, *function);
}

}  // namespace spoke::plugin
