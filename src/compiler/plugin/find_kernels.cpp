#include "compiler/plugin/find_kernels.hpp"

#include <optional>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

struct attribute {
  llvm::StringRef name;
  std::array<std::uint32_t, 3> sizes;
};

using attribute_map = llvm::DenseMap<const llvm::Value*, llvm::SmallVector<attribute, 1>>;

std::array<std::uint32_t, 3> sizes_in(const llvm::Value* arguments) {
  std::array<std::uint32_t, 3> sizes{};
  if (const auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(arguments))
    for (auto [size, argument] : llvm::zip(sizes, holder->getInitializer()->operand_values()))
      if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(argument))
        size = number->getZExtValue();
  return sizes;
}

// An annotation is {function, name, file, line, arguments}.
attribute_map take_attributes(llvm::Module& host) {
  attribute_map attributes;
  llvm::GlobalVariable* annotations = host.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return attributes;
  llvm::SmallVector<llvm::Constant*> others;
  for (llvm::Value* operand : annotations->getInitializer()->operands()) {
    auto* annotation = llvm::cast<llvm::Constant>(operand);
    llvm::StringRef name;
    if (llvm::getConstantStringInfo(annotation->getOperand(1), name) &&
        name.starts_with(annotation_prefix))
      attributes[annotation->getOperand(0)].push_back({name, sizes_in(annotation->getOperand(4))});
    else
      others.push_back(annotation);
  }
  if (others.empty())
    annotations->eraseFromParent();
  else
    annotations->replaceInitializer(llvm::ConstantArray::get(
        llvm::ArrayType::get(others[0]->getType(), others.size()), others));
  return attributes;
}

// Only the kernel's own attributes count, not those of what it calls: the search passes through
// Spoke's wrappers and stops at the user's code.
void apply_attributes(const attribute_map& attributes, kernel& target) {
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(target.host_entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Function& function = *reached[next];
    if (const auto found = attributes.find(&function); found != attributes.end()) {
      for (const attribute& given : found->second) {
        if (given.name == sub_group_size_annotation)
          target.required_sub_group_size = given.sizes[0];
        if (given.name == work_group_size_annotation) target.required_local_size = given.sizes;
      }
      return;
    }
    if (next != 0 && !is_library_symbol(function.getName())) continue;
    for (llvm::GlobalValue* used : globals_used_by(function))
      if (auto* callee = llvm::dyn_cast<llvm::Function>(used)) reached.insert(callee);
  }
}

// Takes "... [T = name]" or "... [T = (lambda at file:line:column)]".
std::string source_name_in(llvm::StringRef spelling) {
  llvm::StringRef name = spelling.split("[T = ").second;
  name.consume_back("]");
  if (name.starts_with("(lambda at ") && name.ends_with(")"))
    name = name.drop_front().rsplit(':').first;
  return name.str();
}

std::optional<kernel> read_marker(llvm::CallBase& marker) {
  if (marker.arg_size() != 4) return std::nullopt;
  auto* entry = llvm::dyn_cast<llvm::Function>(marker.getArgOperand(0));
  const auto* size = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(1));
  const auto* alignment = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(2));
  llvm::StringRef spelling;
  if (!entry || entry->isDeclaration() || !size || !alignment ||
      !llvm::getConstantStringInfo(marker.getArgOperand(3), spelling))
    return std::nullopt;
  return kernel{.marker = &marker,
                .host_entry = entry,
                .source_name = source_name_in(spelling),
                .closure_size = static_cast<std::uint32_t>(size->getLimitedValue(UINT32_MAX)),
                .closure_alignment = static_cast<std::uint32_t>(alignment->getZExtValue())};
}

}  // namespace

std::vector<kernel> find_kernels(llvm::Module& host) {
  const attribute_map attributes = take_attributes(host);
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
      if (!attributes.empty()) apply_attributes(attributes, *found);
      kernels.push_back(std::move(*found));
    }
  return kernels;
}

}  // namespace spoke::plugin
