#include "compiler/plugin/find_kernels.hpp"

#include <optional>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/read_attributes.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

// Takes "... [T = name]" or "... [T = (lambda at file:line:column)]".
std::string source_name_in(llvm::StringRef spelling) {
  llvm::StringRef name = spelling.split("[T = ").second;
  name.consume_back("]");
  if (name.starts_with("(lambda at ") && name.ends_with(")"))
    name = name.drop_front().rsplit(':').first;
  return name.str();
}

std::optional<kernel> read_marker(llvm::CallBase& marker) {
  if (marker.arg_size() < 5) return std::nullopt;
  auto* entry = llvm::dyn_cast<llvm::Function>(marker.getArgOperand(0));
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(1));
  const auto* alignment = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(2));
  auto* name_tag = llvm::dyn_cast<llvm::Constant>(marker.getArgOperand(4));
  llvm::StringRef spelling;
  if (!name_tag || !entry || entry->isDeclaration() || !size || !alignment ||
      !llvm::getConstantStringInfo(marker.getArgOperand(3), spelling))
    return std::nullopt;
  kernel found;
  found.host_entry = entry;
  found.source_name = source_name_in(spelling);
  found.marker = &marker;
  found.name_tag = name_tag;
  found.closure_size = size->getLimitedValue(UINT32_MAX);
  found.closure_alignment = alignment->getZExtValue();
  const auto optional_number = [&](unsigned index) -> std::uint8_t {
    if (index >= marker.arg_size()) return 0;
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(index));
    return number != nullptr ? number->getZExtValue() : 0;
  };
  found.launch_dimensions = optional_number(5);
  found.launch_kind = optional_number(6);
  return found;
}

// A constructor or destructor may be called through an alias.
std::vector<exported_function> list_exports(llvm::Module& host) {
  std::vector<exported_function> exports;
  for (llvm::GlobalValue& symbol : llvm::concat<llvm::GlobalValue>(host, host.aliases())) {
    auto* function = llvm::dyn_cast_or_null<llvm::Function>(symbol.getAliaseeObject());
    if (function == nullptr || !function->hasFnAttribute(external_annotation) ||
        symbol.isDeclarationForLinker() || symbol.hasLocalLinkage())
      continue;
    exported_function& added = exports.emplace_back();
    added.host_entry = function;
    added.source_name = readable_name(symbol.getName());
    added.symbol = symbol.getName();
  }
  return exports;
}

std::vector<kernel> list_kernels(llvm::Module& host, const attribute_table& attributes) {
  std::vector<kernel> kernels;
  const llvm::Function* marker = host.getFunction("__spoke_kernel");
  if (marker == nullptr) return kernels;
  for (llvm::Function& function : host)
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || call->getCalledOperand() != marker) continue;
      std::optional<kernel> found = read_marker(*call);
      if (!found) {
        report_error(function, call->getDebugLoc().get(),
                     "these SYCL headers do not belong to this spoke++; take the other "
                     "installation's include directory off the command line");
        continue;
      }
      attributes.apply_to(*found);
      kernels.push_back(std::move(*found));
    }
  return kernels;
}

}  // namespace

device_code find_kernels(llvm::Module& host) {
  const attribute_table attributes(host);
  return {list_kernels(host, attributes), list_exports(host), {}, {}};
}

}  // namespace spoke::plugin
