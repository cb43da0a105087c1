#include "compiler/plugin/define_free_functions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Sema/Sema.h>

#include "compiler/plugin/clang_lookup.hpp"

namespace spoke::plugin {
namespace {

using argument_list = llvm::SmallVector<clang::TemplateArgument>;

// Its arguments are a pointer to the property's type, and the kind of kernel that it makes.
bool is_property(const clang::AnnotateAttr& annotation) {
  return annotation.getAnnotation() == "spoke_function_property" && annotation.args_size() == 2;
}

// A definition repeats the attributes of the declarations before it.
argument_list properties_of(const clang::FunctionDecl& function) {
  argument_list types;
  for (const auto* annotation : function.specific_attrs<clang::AnnotateAttr>()) {
    if (!is_property(*annotation)) continue;
    const clang::QualType type =
        (*annotation->args_begin())->getType()->getPointeeType().getCanonicalType();
    if (llvm::none_of(types, [&](const auto& each) { return each.getAsType() == type; }))
      types.emplace_back(type);
  }
  return types;
}

void instantiate(clang::Sema& sema, clang::FunctionTemplateDecl& definer,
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
          &definer, clang::TemplateArgumentList::CreateCopy(context, arguments),
          function.getLocation()))
    sema.MarkFunctionReferenced(function.getLocation(), made);
}

}  // namespace

void define_free_functions(clang::Sema& sema, clang::Decl& declaration) {
  auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function == nullptr) {
    if (auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration))
      for (clang::Decl* member : scope->noload_decls()) define_free_functions(sema, *member);
    return;
  }
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
  if (!function->hasAttr<clang::AnnotateAttr>() || !function->doesThisDeclarationHaveABody() ||
      function->isTemplated() || function->isInvalidDecl() ||
      (method != nullptr && !method->isStatic()) || properties_of(*function).empty())
    return;
  if (auto* definer = find_in<clang::FunctionTemplateDecl>(
          find_in<clang::NamespaceDecl>(find_sycl(sema.Context), "detail"), "define_free_function"))
    instantiate(sema, *definer, *function);
}

void answer_function_trait(clang::Decl* instantiated) {
  auto* trait = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(instantiated);
  if (trait == nullptr || trait->getName() != "kind_of_function" ||
      trait->getQualifiedNameAsString() != "sycl::detail::kind_of_function")
    return;
  const clang::TemplateArgument& asked = trait->getTemplateArgs()[0];
  auto* value = find_in<clang::EnumConstantDecl>(trait, "value");
  if (asked.getKind() != clang::TemplateArgument::Declaration || value == nullptr) return;
  const clang::ASTContext& context = trait->getASTContext();
  for (const auto* annotation :
       asked.getAsDecl()->getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>())
    if (is_property(*annotation))
      if (const llvm::APSInt kind = annotation->args_begin()[1]->EvaluateKnownConstInt(context);
          kind != 0)
        value->setInitVal(context, kind);
}

}  // namespace spoke::plugin
