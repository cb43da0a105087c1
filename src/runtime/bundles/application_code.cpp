#include "runtime/bundles/application_code.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <string_view>

#include "runtime/bundles/kernel_signature.hpp"
#include "runtime/context.hpp"
#include "runtime/kernels/kernel_request.hpp"
#include "runtime/kernels/linkage.hpp"
#include "support/arithmetic.hpp"
#include "support/error.hpp"

namespace spoke::runtime {
namespace {

// 0 if any size will do.
std::uint64_t required_group_size(const abi::kernel& entry) {
  const auto& sizes = entry.required_local_size;
  return std::uint64_t{sizes[0]} * sizes[1] * sizes[2];
}

// The attribute's arguments, then ones.
std::uint64_t required_size(const abi::kernel& entry, std::uint32_t dimension) {
  if (required_group_size(entry) == 0) return 0;
  const abi::kernel_details* details = details_of(entry);
  const std::uint32_t count = details != nullptr ? details->required_dimensions : 3;
  return dimension < count ? entry.required_local_size[count - 1 - dimension] : 1;
}

std::optional<kernel_signature> signature_of(const abi::kernel& entry) {
  const abi::kernel_details* details = details_of(entry);
  if (details == nullptr || details->name_tag == nullptr ||
      !std::string_view(entry.source_name).starts_with(abi::free_function_prefix))
    return std::nullopt;
  return signature_of_function(
      entry, *static_cast<const abi::list<abi::placed_parameter>*>(details->name_tag));
}

class application_code final : public kernel_code {
 public:
  application_code(context& owner, const constant_values& values,
                   std::function<const abi::kernel&()> entry)
      : owner_(owner),
        values_(values),
        entry_(std::move(entry)),
        signature_(signature_of(entry_())) {}

  std::string attributes() const override {
    const abi::kernel_details* details = details_of(entry_());
    return details != nullptr ? details->attributes : "";
  }

  std::uint64_t number(abi::device& device, abi::kernel_fact fact) const override {
    using enum abi::kernel_fact;
    const abi::kernel& entry = entry_();
    const std::uint64_t sub_group_size =
        sub_group_size_of(entry, device.info.default_sub_group_size);
    switch (fact) {
      case max_group_size:
        return largest_group(device);
      case preferred_group_multiple:
        return std::min(sub_group_size, largest_group(device));
      case private_bytes:
        return loaded(device).properties.workspace_bytes_per_item +
               loaded_on(device).private_bytes();
      case max_sub_groups:
        return divide_up(largest_group(device), sub_group_size);
      case required_sub_groups:
        return entry.required_sub_group_size != 0
                   ? divide_up(required_group_size(entry), sub_group_size)
                   : 0;
      case max_sub_group_size:
        return sub_group_size;
      case required_sub_group_size:
        return entry.required_sub_group_size;
      case required_local_size_0:
        return required_size(entry, 0);
      case required_local_size_1:
        return required_size(entry, 1);
      case required_local_size_2:
        return required_size(entry, 2);
      case max_global_size_0:
      case max_global_size_1:
      case max_global_size_2:
        break;
    }
    fail(error_kind::invalid,
         "global_work_size is only for built-in kernels and custom devices, and '{}' is a kernel "
         "of the application.",
         entry.source_name);
  }

  bool takes_parameters() const override { return signature_.has_value(); }

  const kernel_signature* signature(const abi::device* device) const override {
    if (!signature_) return nullptr;
    if (const std::uint64_t now = registry_generation(); device != nullptr && now != checked_at_) {
      if (&entry_() != signature_->entry)
        fail(error_kind::invalid, "the library of kernel '{}' was unloaded. Get the kernel again.",
             entry_().source_name);
      checked_at_ = now;
    }
    return &*signature_;
  }

  std::uint32_t parameter_count() const override {
    if (signature_) return signature_->parameters.size();
    fail(error_kind::invalid,
         "num_args is only for kernels that take a list of parameters, and '{}' is a function "
         "object of the application.",
         entry_().source_name);
  }

  backend::kernel& loaded_on(abi::device& device) const override { return *loaded(device).code; }

 private:
  const loaded_kernel& loaded(abi::device& device) const {
    const abi::kernel& entry = entry_();
    const bool is_large =
        is_too_large(entry, program_of(entry)->variables.size(), device.info.max_closure_bytes);
    return owner_.kernels(device).find_general(entry, linkage(entry, &values_, is_large));
  }

  // Only a driver that compiles SPIR-V sets limits of its own, so no other needs the code.
  std::uint64_t largest_group(abi::device& device) const {
    if (const std::uint64_t required = required_group_size(entry_())) return required;
    const std::uint64_t limit = device.info.max_group_size;
    if (device.native.target().format != code_format::spirv) return limit;
    return std::min(limit, loaded_on(device).max_group_size);
  }

  context& owner_;
  const constant_values& values_;
  std::function<const abi::kernel&()> entry_;
  std::optional<kernel_signature> signature_;          // of a free function
  mutable std::atomic<std::uint64_t> checked_at_ = 0;  // the registry's generation
};

}  // namespace

std::unique_ptr<kernel_code> make_application_code(context& owner, const constant_values& values,
                                                   std::function<const abi::kernel&()> entry) {
  return std::make_unique<application_code>(owner, values, std::move(entry));
}

}  // namespace spoke::runtime
