#include "compiler/plugin/read_attributes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <sycl/aspect.hpp>

#include "compiler/ir/restrict.hpp"
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

// Takes the sizes by axis, then the number of dimensions.
std::string spell_sizes(llvm::ArrayRef<std::uint64_t> numbers) {
  llvm::SmallVector<std::string> sizes;
  for (const std::uint64_t size : llvm::reverse(numbers.take_front(numbers[3])))
    sizes.push_back(std::to_string(size));
  return llvm::join(sizes, ",");
}

}  // namespace

std::string spell_aspects(std::uint64_t aspects) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const auto [bit, name] : llvm::enumerate(sycl::detail::aspect_names))
    if ((aspects >> bit & 1U) != 0) names.push_back(name);
  return llvm::join(names, ",");
}

// An annotation is {function, name, file, line, arguments}.
attribute_table::attribute_table(llvm::Module& host) {
  llvm::GlobalVariable* annotations = host.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  llvm::SmallVector<llvm::Constant*> others;
  for (llvm::Value* operand : annotations->getInitializer()->operands()) {
    auto* annotation = llvm::cast<llvm::Constant>(operand);
    attribute given;
    if (!llvm::getConstantStringInfo(annotation->getOperand(1), given.name) ||
        !given.name.starts_with(annotation_prefix)) {
      others.push_back(annotation);
      continue;
    }
    if (const auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(annotation->getOperand(4)))
      for (unsigned i = 0; auto* argument = holder->getInitializer()->getAggregateElement(i); ++i) {
        if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(argument))
          given.numbers.push_back(number->getZExtValue());
        else
          llvm::getConstantStringInfo(argument, given.text);
      }
    given.numbers.resize(4);
    if (auto* function = llvm::dyn_cast<llvm::Function>(
            annotation->getOperand(0)->stripPointerCastsAndAliases()))
      add(*function, given);
  }
  if (others.empty())
    annotations->eraseFromParent();
  else
    annotations->replaceInitializer(llvm::ConstantArray::get(
        llvm::ArrayType::get(others[0]->getType(), others.size()), others));
}

void attribute_table::add(llvm::Function& function, const attribute& given) {
  if (given.name == external_annotation) return function.addFnAttr(given.name);
  llvm::SmallVector<attribute, 1>& known = attributes_[&function];
  const auto* earlier =
      llvm::find_if(known, [&](const attribute& each) { return each.name == given.name; });
  if (earlier == known.end())
    known.push_back(given);
  else if (earlier->numbers != given.numbers)
    report_error(function, nullptr,
                 "'" + readable_name(function.getName()) +
                     "' has one SYCL attribute twice, with different arguments; keep one of them");
  if (given.name == device_has_annotation)
    function.addFnAttr(given.name, std::to_string(given.numbers[0]));
}

void attribute_table::apply(const attribute& given, kernel& target) {
  if (llvm::StringRef rest = given.name; rest.consume_front(identity_annotation)) {
    std::tie(target.identity, target.captures) = rest.split('\n');
    return;
  }
  if (given.name == restrict_attribute) return target.host_entry->addFnAttr(given.name);
  std::string text;
  if (given.name == sub_group_size_annotation) {
    target.required_sub_group_size = given.numbers[0];
    text = "reqd_sub_group_size(" + std::to_string(given.numbers[0]);
  } else if (given.name == work_group_size_annotation) {
    std::copy_n(given.numbers.begin(), 3, target.required_local_size.begin());
    target.required_dimensions = given.numbers[3];
    text = "reqd_work_group_size(" + spell_sizes(given.numbers);
  } else if (given.name == size_hint_annotation) {
    text = "work_group_size_hint(" + spell_sizes(given.numbers);
  } else if (given.name == type_hint_annotation) {
    text = "vec_type_hint(" + given.text.str();
  } else {
    text = "device_has(" + spell_aspects(given.numbers[0]);
  }
  target.attributes += (target.attributes.empty() ? "" : " ") + text + ")";
}

// Only the kernel's own attributes count, not those of what it calls: the search passes through
// Spoke's wrappers and stops at the user's code. There, any function may have device_has.
void attribute_table::apply_to(kernel& target) const {
  if (attributes_.empty()) return;
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(target.host_entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Function& function = *reached[next];
    if (const auto found = attributes_.find(&function); found != attributes_.end()) {
      for (const attribute& given : found->second) apply(given, target);
      const auto marks_a_kernel = [](const attribute& given) {
        return given.name != device_has_annotation && given.name != restrict_attribute;
      };
      if (next != 0 && !is_library_symbol(function.getName()) &&
          llvm::any_of(found->second, marks_a_kernel))
        return;
    }
    if (next != 0 && !is_library_symbol(function.getName())) continue;
    for (llvm::GlobalValue* used : globals_used_by(function))
      if (auto* callee = llvm::dyn_cast<llvm::Function>(used)) reached.insert(callee);
  }
}

}  // namespace spoke::plugin
