#include "compiler/plugin/identify_kernels.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/clang_lookup.hpp"

namespace spoke::plugin {
namespace {

// Of a lambda's closing brace, which is seldom under #ifdef, or of a class's name.
std::string place_of(const clang::CXXRecordDecl& record) {
  const clang::SourceManager& sources = record.getASTContext().getSourceManager();
  const clang::SourceLocation place = sources.getFileLoc(
      record.isLambda() ? record.getLambdaCallOperator()->getEndLoc() : record.getLocation());
  return (llvm::sys::path::filename(sources.getFilename(place)) + ":" +
          llvm::Twine(sources.getFileOffset(place)))
      .str();
}

clang::UnsignedOrNone number_lambda(clang::ASTContext&, const clang::NamedDecl* declaration) {
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
  if (record == nullptr || !record->isLambda()) return std::nullopt;
  return static_cast<unsigned>(llvm::xxh3_64bits(place_of(*record)) >> 33U) + 2;
}

const clang::CXXRecordDecl* function_object_of(const clang::FunctionDecl& entry) {
  return entry.getTemplateSpecializationArgs()->get(1).getAsType()->getAsCXXRecordDecl();
}

// A mangler numbers what it meets, so each entry gets a new one.
std::string identity_of(clang::FunctionDecl& entry) {
  clang::ASTContext& context = entry.getASTContext();
  const std::unique_ptr<clang::MangleContext> mangler(
      clang::ItaniumMangleContext::create(context, context.getDiagnostics(), number_lambda));
  std::string identity;
  llvm::raw_string_ostream out(identity);
  mangler->mangleName(clang::GlobalDecl(&entry), out);
  if (const auto* record = function_object_of(entry); record && record->isLocalClass())
    out << ' ' << place_of(*record);
  return identity;
}

// Lists what is captured and where, in `record` and in the lambdas that it holds. Other members
// may differ, as when padding stands in for what only the host uses.
void list_captures(const clang::CXXRecordDecl* record, std::uint64_t start, bool is_kernel,
                   llvm::raw_ostream& out) {
  if (record == nullptr || !record->hasDefinition()) return;
  const clang::ASTContext& context = record->getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(record);
  for (const clang::CXXBaseSpecifier& base : record->bases())
    if (const auto* part = base.getType()->getAsCXXRecordDecl(); part && !base.isVirtual())
      list_captures(part, start + layout.getBaseClassOffset(part).getQuantity(), false, out);
  for (const clang::FieldDecl* field : record->fields()) {
    const std::uint64_t offset = start + layout.getFieldOffset(field->getFieldIndex()) / 8;
    llvm::StringRef name = field->getName();
    if (record->isLambda()) {
      const clang::LambdaCapture* capture = record->getCapture(field->getFieldIndex());
      name = capture->capturesVariable() ? capture->getCapturedVar()->getName() : "this";
    }
    if (record->isLambda() || is_kernel) out << name << " at " << offset << ", ";
    list_captures(field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl(), offset, false,
                  out);
  }
}

}  // namespace

void identify_kernels(clang::ASTContext& context) {
  const clang::FunctionTemplateDecl* entries = find_kernel_entry(context);
  if (entries == nullptr) return;
  // One macro may expand to several lambdas. They keep their order, if their number is the same.
  llvm::StringMap<llvm::SmallVector<clang::FunctionDecl*, 1>> namesakes;
  for (clang::FunctionDecl* entry : entries->specializations())
    namesakes[identity_of(*entry)].push_back(entry);
  for (const auto& [identity, functions] : namesakes)
    for (const auto [rank, entry] : llvm::enumerate(functions)) {
      std::string text;
      llvm::raw_string_ostream out(text);
      out << identity_annotation << identity << ' ' << rank << '/' << functions.size() << '\n';
      list_captures(function_object_of(*entry), 0, true, out);
      entry->addAttr(clang::AnnotateAttr::CreateImplicit(context, text, nullptr, 0));
    }
}

}  // namespace spoke::plugin
