#include "compiler/plugin/check_captures.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "compiler/plugin/clang_lookup.hpp"

namespace spoke::plugin {
namespace {

bool is_named(const clang::CXXRecordDecl& record, std::initializer_list<llvm::StringRef> names) {
  return record.getIdentifier() != nullptr && llvm::is_contained(names, record.getName());
}

class capture_checker {
 public:
  capture_checker(clang::Sema& sema, clang::NamespaceDecl& sycl) : sema_(sema), sycl_(sycl) {}

  void check(clang::QualType kernel) {
    const clang::CXXRecordDecl* record = kernel->getAsCXXRecordDecl();
    if (record == nullptr || !checked_.insert(record).second) return;
    if (!record->isLambda()) return report(record->getLocation(), kernel, host_only_part(kernel));
    for (const auto [capture, field] : llvm::zip(record->captures(), record->fields())) {
      if (capture.capturesThis() && capture.isImplicit())
        error(capture.getLocation(),
              "a kernel cannot capture 'this' implicitly, as it points to the host's object; copy "
              "the member to a local variable, or write [this] for an object in USM");
      else if (capture.getCaptureKind() == clang::LCK_ByRef)
        error(capture.getLocation(), "a kernel cannot capture %0 by reference; use [=]")
            << capture.getCapturedVar();
      else
        report(capture.getLocation(), field->getType(), host_only_part(field->getType()));
    }
  }

 private:
  template <unsigned Length>
  clang::DiagnosticBuilder error(clang::SourceLocation place, const char (&format)[Length]) {
    clang::DiagnosticsEngine& diagnostics = sema_.getDiagnostics();
    return diagnostics.Report(place,
                              diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, format));
  }

  void report(clang::SourceLocation place, clang::QualType whole, clang::QualType part) {
    if (part.isNull()) return;
    error(place,
          "a kernel cannot hold %0, %select{whose part %2|which}1 is not device-copyable; give it "
          "plain values, USM pointers or accessors")
        << whole << (whole == part) << part;
  }

  // Null if there is none.
  clang::QualType host_only_part(clang::QualType type) {
    if (type->isReferenceType()) return type;
    const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return {};
    if (record->isInStdNamespace() &&
        is_named(*record, {"array", "optional", "pair", "tuple", "variant"}))
      return host_only_part(
          llvm::cast<clang::ClassTemplateSpecializationDecl>(record)->getTemplateArgs().asArray());
    const clang::QualType part = is_host_only(*record) ? type : host_only_member(*record);
    return part.isNull() || is_declared_copyable(type) ? clang::QualType() : part;
  }

  clang::QualType host_only_part(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    for (const clang::TemplateArgument& argument : arguments) {
      clang::QualType part;
      if (argument.getKind() == clang::TemplateArgument::Type)
        part = host_only_part(argument.getAsType());
      else if (argument.getKind() == clang::TemplateArgument::Pack)
        part = host_only_part(argument.getPackAsArray());
      if (!part.isNull()) return part;
    }
    return {};
  }

  clang::QualType host_only_member(const clang::CXXRecordDecl& record) {
    for (const clang::CXXBaseSpecifier& base : record.bases())
      if (const clang::QualType part = host_only_part(base.getType()); !part.isNull()) return part;
    for (const clang::FieldDecl* field : record.fields())
      if (const clang::QualType part = host_only_part(field->getType()); !part.isNull())
        return part;
    return {};
  }

  bool is_host_only(const clang::CXXRecordDecl& record) const {
    if (record.isInStdNamespace()) return record.hasNonTrivialDestructor();
    return record.getDeclContext()->Equals(&sycl_) &&
           is_named(record,
                    {"buffer", "context", "device", "event", "host_accessor", "platform", "queue"});
  }

  // Whether the program specialises sycl::is_device_copyable for `type`.
  bool is_declared_copyable(clang::QualType type) {
    auto* trait = find_in<clang::ClassTemplateDecl>(&sycl_, "is_device_copyable");
    if (trait == nullptr) return false;
    const clang::SourceLocation place = trait->getLocation();
    const clang::QualType element = sema_.Context.getBaseElementType(type).getUnqualifiedType();
    clang::TemplateArgumentListInfo arguments;
    arguments.addArgument(sema_.getTrivialTemplateArgumentLoc(element, {}, place));
    const clang::QualType applied = sema_.CheckTemplateIdType(
        clang::ElaboratedTypeKeyword::None, clang::TemplateName(trait), place, arguments,
        /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
    if (applied.isNull() || !sema_.isCompleteType(place, applied)) return false;
    const auto* chosen =
        llvm::cast<clang::ClassTemplateSpecializationDecl>(applied->getAsCXXRecordDecl());
    return chosen->isExplicitSpecialization() ||
           !llvm::isa<clang::ClassTemplateDecl*>(chosen->getSpecializedTemplateOrPartial());
  }

  clang::Sema& sema_;
  clang::NamespaceDecl& sycl_;
  llvm::SmallPtrSet<const clang::CXXRecordDecl*, 16> checked_;
};

}  // namespace

void check_captures(clang::Sema& sema) {
  const clang::FunctionTemplateDecl* entries = find_kernel_entry(sema.Context);
  if (entries == nullptr) return;
  capture_checker checker(sema, *find_sycl(sema.Context));
  for (const clang::FunctionDecl* use : entries->specializations())
    checker.check(use->getTemplateSpecializationArgs()->get(1).getAsType());
}

}  // namespace spoke::plugin
