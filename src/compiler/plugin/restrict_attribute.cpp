#include "compiler/plugin/restrict_attribute.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/ParsedAttrInfo.h>

#include "compiler/ir/restrict.hpp"

namespace spoke::plugin {
namespace {

void annotate(clang::Decl& function) {
  for (const auto* present : function.specific_attrs<clang::AnnotateAttr>())
    if (present->getAnnotation() == restrict_attribute) return;
  function.addAttr(clang::AnnotateAttr::CreateImplicit(function.getASTContext(), restrict_attribute,
                                                       nullptr, 0));
}

// After a lambda's parameters clang keeps only its own attributes of types, and a macro for one
// without arguments would break __has_cpp_attribute. So clang takes this for `cdecl`, which every
// function is already, and records it under the name that was written.
struct attribute_info : clang::ParsedAttrInfo {
  attribute_info() : ParsedAttrInfo(clang::AttributeCommonInfo::AT_CDecl) {
    constexpr auto syntax = clang::AttributeCommonInfo::AS_CXX11;
    static constexpr Spelling spellings[] = {
        {syntax, "intel::kernel_args_restrict"},
        {syntax, "kernel_args_restrict"}};  // for __has_cpp_attribute
    Spellings = spellings;
  }

  // Clang's only call for a calling convention that stands before a declaration.
  bool diagAppertainsToDecl(clang::Sema& /*sema*/, const clang::ParsedAttr& /*parsed*/,
                            const clang::Decl* declaration) const override {
    if (llvm::isa<clang::FunctionDecl>(declaration))
      annotate(*const_cast<clang::Decl*>(declaration));
    return false;
  }
};

const clang::ParsedAttrInfoRegistry::Add<attribute_info> entry("spoke-restrict", "");

}  // namespace

void hoist_restrict(const clang::Attr& in_type, clang::FunctionDecl& function) {
  const clang::IdentifierInfo* name = in_type.getAttrName();
  if (name != nullptr && name->isStr("kernel_args_restrict")) annotate(function);
}

}  // namespace spoke::plugin
