#include "compiler/plugin/symbols.hpp"

#include <array>
#include <cstdlib>
#include <memory>

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

namespace spoke::plugin {

llvm::SmallVector<llvm::GlobalValue*> globals_used_by(llvm::GlobalValue& user) {
  llvm::SmallVector<llvm::Constant*> constants;
  llvm::SmallPtrSet<llvm::Constant*, 16> seen;
  const auto add_operands = [&](llvm::User& owner) {
    for (llvm::Value* operand : owner.operands()) {
      auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand);
      if (constant && !llvm::isa<llvm::ConstantData>(constant) && seen.insert(constant).second)
        constants.push_back(constant);
    }
  };
  add_operands(user);
  if (auto* function = llvm::dyn_cast<llvm::Function>(&user))
    for (llvm::Instruction& instruction : llvm::instructions(*function)) add_operands(instruction);

  llvm::SmallVector<llvm::GlobalValue*> globals;
  for (std::size_t next = 0; next < constants.size(); ++next) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(constants[next]))
      globals.push_back(global);
    else
      add_operands(*constants[next]);
  }
  return globals;
}

// A second parse gives its types a suffix.
bool has_mark(const llvm::GlobalValue& variable, llvm::StringRef mark) {
  return variable.getValueType()->isStructTy() &&
         llvm::any_of(variable.getValueType()->subtypes(), [&](const llvm::Type* member) {
           const auto* record = llvm::dyn_cast<llvm::StructType>(member);
           llvm::StringRef name = record != nullptr && record->hasName() ? record->getName() : "";
           return name.consume_front("struct.spoke::abi::") && name.split('.').first == mark;
         });
}

bool is_library_symbol(llvm::StringRef symbol) {
  if (!symbol.consume_front("_Z"))
    return symbol.starts_with("__") || symbol.starts_with(device_library_prefix);
  // After the marks of local and nested names and of qualifiers comes the outermost namespace.
  symbol = symbol.ltrim("ZNKVRO");
  constexpr auto namespaces =
      std::to_array<llvm::StringRef>({"S", "9__gnu_cxx", "4sycl", "5spoke"});
  return llvm::any_of(namespaces, [&](llvm::StringRef name) { return symbol.starts_with(name); });
}

std::string readable_name(llvm::StringRef symbol) {
  const std::string mangled = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return llvm::demangle(mangled);
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), &std::free);
  return name ? name.get() : mangled;
}

// Clang moves the start of an absolute path to the directory, if the working directory shares it.
std::string line_of(const llvm::DILocation& location) {
  const llvm::DICompileUnit* unit = location.getScope()->getSubprogram()->getUnit();
  llvm::SmallString<128> file;
  if (llvm::sys::path::is_relative(location.getFilename()) &&
      location.getDirectory() != unit->getDirectory())
    file = location.getDirectory();
  llvm::sys::path::append(file, location.getFilename());
  if (llvm::sys::path::is_absolute(file))
    llvm::sys::path::remove_dots(file, /*remove_dot_dot=*/true);
  return std::string(file) + ":" + std::to_string(location.getLine());
}

void report_error(const llvm::Function& function, const llvm::DILocation* location,
                  const llvm::Twine& message) {
  const llvm::DiagnosticLocation place = location
                                             ? llvm::DiagnosticLocation(llvm::DebugLoc(location))
                                             : llvm::DiagnosticLocation(function.getSubprogram());
  function.getContext().diagnose(llvm::DiagnosticInfoUnsupported(function, message, place));
}

void report_warning(const llvm::Function& function, const llvm::Twine& message) {
  function.getContext().diagnose(llvm::DiagnosticInfoUnsupported(
      function, message, llvm::DiagnosticLocation(function.getSubprogram()), llvm::DS_Warning));
}

}  // namespace spoke::plugin
