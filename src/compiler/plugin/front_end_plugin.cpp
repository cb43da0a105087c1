// Teaches clang the kernel attributes of <sycl/detail/kernel_attributes.hpp>. Each becomes an
// annotation on the call operator, which clang instantiates with its template and emits for the
// pass. It also has the captures of kernels checked, which the pass cannot see.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/check_captures.hpp"
#include "compiler/plugin/define_free_functions.hpp"
#include "compiler/plugin/device_parse.hpp"
#include "compiler/plugin/restrict_attribute.hpp"
#include "compiler/plugin/target_macros.hpp"

namespace spoke::plugin {
namespace {

// Before a declaration this handles the attribute itself. After the parameters, as on a lambda,
// clang takes it for its own annotate_type and records it in the function's type.
struct kernel_attribute : clang::ParsedAttrInfo {
  kernel_attribute() : ParsedAttrInfo(clang::AttributeCommonInfo::AT_AnnotateType) {
    using info = clang::AttributeCommonInfo;
    static constexpr Spelling spellings[] = {
        {info::AS_CXX11, "sycl::spoke_kernel_attribute"},
        {info::AS_CXX11, "intel::spoke_kernel_attribute"},
        {info::AS_CXX11, "cl::spoke_kernel_attribute"},
        {info::AS_CXX11, "spoke_kernel_attribute"},
        {info::AS_GNU, "spoke_kernel_attribute"},
        // For __has_cpp_attribute, where the macros do not expand.
        {info::AS_CXX11, "reqd_sub_group_size"},
        {info::AS_CXX11, "reqd_work_group_size"},
        {info::AS_CXX11, "work_group_size_hint"},
        {info::AS_CXX11, "vec_type_hint"},
        {info::AS_CXX11, "device_has"}};
    Spellings = spellings;
    NumArgs = 1;
    OptArgs = 15;  // any number
    AcceptsExprPack = true;
    HasCustomParsing = true;
    IsType = true;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& parsed) const override {
    clang::Attr* annotation = sema.CreateAnnotationAttr(parsed);
    if (annotation == nullptr) return AttributeNotApplied;
    declaration->addAttr(annotation);
    return AttributeApplied;
  }
};

// An instantiation has its pattern's annotation with the arguments filled in, while the one in its
// type still depends on the template's parameters.
void hoist(const clang::AnnotateTypeAttr& in_type, clang::FunctionDecl& function) {
  const llvm::StringRef name = in_type.getAnnotation();
  if (!name.starts_with(annotation_prefix)) return;
  for (const auto* present : function.specific_attrs<clang::AnnotateAttr>())
    if (present->getAnnotation() == name) return;
  function.addAttr(clang::AnnotateAttr::CreateImplicit(function.getASTContext(), name,
                                                       in_type.args_begin(), in_type.args_size(),
                                                       in_type.getRange()));
}

void hoist_from_type(clang::FunctionDecl& function) {
  const clang::TypeSourceInfo* written = function.getTypeSourceInfo();
  if (written == nullptr) return;
  clang::TypeLoc type = written->getTypeLoc();
  while (auto attributed = type.getAsAdjusted<clang::AttributedTypeLoc>()) {
    if (const auto* annotation = attributed.getAttrAs<clang::AnnotateTypeAttr>())
      hoist(*annotation, function);
    else if (attributed.getAttr() != nullptr)
      hoist_restrict(*attributed.getAttr(), function);
    type = attributed.getModifiedLoc();
  }
}

// A lambda's class is a member of the function around it, so no statement needs a visit.
void hoist_within(clang::Decl* declaration) {
  if (const auto* generic = llvm::dyn_cast_or_null<clang::TemplateDecl>(declaration))
    declaration = generic->getTemplatedDecl();
  if (declaration == nullptr) return;
  if (const auto* befriended = llvm::dyn_cast<clang::FriendDecl>(declaration))
    return hoist_within(befriended->getFriendDecl());
  if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) hoist_from_type(*function);
  if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(declaration))
    for (clang::Decl* member : scope->noload_decls()) hoist_within(member);
}

// A template may be instantiated before the declaration around it is complete.
struct instantiation_watcher : clang::TemplateInstantiationCallback {
  void initialize(const clang::Sema&) override {}
  void finalize(const clang::Sema&) override {}

  void atTemplateBegin(const clang::Sema&, const clang::Sema::CodeSynthesisContext& step) override {
    if (step.Kind == clang::Sema::CodeSynthesisContext::Memoization) return;  // only a reuse
    if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(step.Entity))
      hoist_within(function->getTemplateInstantiationPattern());
    else if (auto* record = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(step.Entity))
      hoist_within(record->getTemplateInstantiationPattern());
    else if (llvm::isa_and_nonnull<clang::FunctionTemplateDecl>(step.Entity))
      hoist_within(step.Entity);
  }

  void atTemplateEnd(const clang::Sema&, const clang::Sema::CodeSynthesisContext& step) override {
    if (step.Kind == clang::Sema::CodeSynthesisContext::TemplateInstantiation)
      answer_function_trait(step.Entity);
  }
};

struct kernel_consumer : clang::SemaConsumer {
  explicit kernel_consumer(clang::CompilerInstance& owner) : compiler(owner) {}

  clang::CompilerInstance& compiler;
  clang::Sema* analysis = nullptr;

  void InitializeSema(clang::Sema& sema) override {
    analysis = &sema;
    sema.TemplateInstCallbacks.push_back(std::make_unique<instantiation_watcher>());
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      hoist_within(declaration);
      define_free_functions(*analysis, *declaration);
    }
    return true;
  }

  // The class of a lambda in a global's initialiser is never handed over as a declaration.
  void HandleTranslationUnit(clang::ASTContext& context) override {
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls())
      if (auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
          record && record->isLambda())
        hoist_within(record);
    if (context.getDiagnostics().hasErrorOccurred()) return;
    check_captures(*analysis);
    prepare_device_parse(compiler);
  }

  // The default would walk each declaration that a precompiled header brings.
  void HandleInterestingDecl(clang::DeclGroupRef) override {}
};

struct kernel_action : clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    watch_target_macros(compiler);
    return std::make_unique<kernel_consumer>(compiler);
  }
  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::ParsedAttrInfoRegistry::Add<kernel_attribute> attribute_entry("spoke", "");
const clang::FrontendPluginRegistry::Add<kernel_action> action_entry("spoke", "");

}  // namespace
}  // namespace spoke::plugin
