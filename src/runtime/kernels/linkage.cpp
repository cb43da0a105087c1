#include "runtime/kernels/linkage.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace spoke::runtime {

void require_linked(const abi::kernel& kernel, const program& linked) {
  if (!linked.problem.empty())
    fail(error_kind::build, "cannot link kernel '{}': {}.", kernel.source_name, linked.problem);
}

linkage::linkage(const abi::kernel& kernel, const constant_values* values, bool closure_by_address)
    : kernel_(kernel),
      program_(program_of(kernel)),
      values_(values),
      closure_by_address_(closure_by_address) {
  require_linked(kernel, *program_);
}

std::string_view linkage::value_of(const program::part& part, std::uint32_t position) const {
  const abi::specialization_constant which = details_of(*part.image)->constants[position];
  return values_ != nullptr ? values_->get(which) : constant_values().get(which);
}

std::uint32_t linkage::offset_of_variable(std::size_t index) const {
  const std::size_t words = closure_by_address_ ? 1 : (kernel_.closure_size + 7) / 8;
  return (words + index) * sizeof(void*);
}

std::uint32_t linkage::closure_size() const {
  const std::size_t count = program_->variables.size();
  return closure_by_address_ || count != 0 ? offset_of_variable(count) : kernel_.closure_size;
}

std::uint32_t linkage::closure_alignment() const {
  if (closure_by_address_) return alignof(void*);
  return std::max<std::uint32_t>(kernel_.closure_alignment,
                                 program_->variables.empty() ? 1 : alignof(void*));
}

// The code fixes the order and the sizes of the values.
digest linkage::hash() const {
  std::string contents(reinterpret_cast<const char*>(program_->code.data()), sizeof(digest));
  if (closure_by_address_)
    contents += fmt::format("{} {}", kernel_.closure_size, kernel_.closure_alignment);
  for (const program::part& part : program_->parts)
    for (const std::uint32_t position : part.constants) contents += value_of(part, position);
  return digest_of(contents);
}

link_request linkage::request() const {
  link_request made{{}, closure_by_address_, kernel_.closure_size, kernel_.closure_alignment};
  for (const program::part& part : program_->parts) {
    link_input& input = made.inputs.emplace_back();
    input.bitcode = {part.image->bitcode, part.image->bitcode_size};
    input.symbols.assign(part.symbols.begin(), part.symbols.end());
    for (const std::uint32_t position : part.constants)
      input.constants.emplace_back(position, value_of(part, position));
    for (const auto& [position, index] : part.variables)
      input.variables.emplace_back(position, offset_of_variable(index));
  }
  return made;
}

}  // namespace spoke::runtime
