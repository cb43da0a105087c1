#include "runtime/sources/linked_image.hpp"

#include <algorithm>

#include "runtime/bundles/application_code.hpp"
#include "runtime/errors.hpp"
#include "runtime/kernels/image_registry.hpp"
#include "runtime/launch_limits.hpp"

namespace spoke::runtime {
namespace {

// Programs never see one, so it does not outlive its image.
class source_id final : public kernel_id {
 public:
  using kernel_id::kernel_id;

  bool is_listed() const override { return false; }

  bool is_compatible(abi::device& device) const override {
    const kernel_signature* found = on(device);
    return found != nullptr && has_required_sizes(*found->entry, device.info) &&
           (program_of(*found->entry)->aspects &
            ~abi::device_number(&device, abi::number_fact::aspects)) == 0;
  }

  // Null if the source does not define the kernel for the device, or for one that it is part of.
  const kernel_signature* on(const abi::device& device) const {
    for (const abi::device* level = &device; level != nullptr; level = level->parent)
      for (const auto& [user, signature] : signatures_)
        if (user == level) return &signature;
    return nullptr;
  }

  const kernel_signature& any() const { return signatures_.front().second; }

  void add(const abi::device& device, kernel_signature signature) {
    if (std::ranges::count(signatures_, &device, &placed::first) != 0)
      fail(error_kind::build, "two kernels are named '{}'. Rename one of them.", name());
    signatures_.emplace_back(&device, std::move(signature));
  }

 private:
  using placed = std::pair<const abi::device*, kernel_signature>;
  std::vector<placed> signatures_;
};

class source_code final : public kernel_code {
 public:
  source_code(context& owner, const source_id& id, const constant_values& values)
      : owner_(owner), id_(id), values_(values) {}

  std::string attributes() const override { return like_application(id_.any())->attributes(); }
  std::uint64_t number(abi::device& device, abi::kernel_fact fact) const override {
    return like_application(*id_.on(device))->number(device, fact);
  }
  backend::kernel& loaded_on(abi::device& device) const override {
    return like_application(*id_.on(device))->loaded_on(device);
  }

  bool takes_parameters() const override { return true; }
  std::uint32_t parameter_count() const override { return id_.any().parameters.size(); }
  const kernel_signature* signature(const abi::device* device) const override {
    return device != nullptr ? id_.on(*device) : &id_.any();
  }

 private:
  std::unique_ptr<kernel_code> like_application(const kernel_signature& kernel) const {
    return make_application_code(owner_, values_,
                                 [&kernel]() -> const abi::kernel& { return *kernel.entry; });
  }

  context& owner_;
  const source_id& id_;
  const constant_values& values_;
};

}  // namespace

linked_image::~linked_image() {
  try {
    for (void* memory : variables_) owner_->usm().free(memory);
  } catch (const std::exception&) {
    print_failure("cannot free the variables of a kernel bundle", std::current_exception());
  }
}

void linked_image::add(std::unique_ptr<linked_code> code, std::span<abi::device* const> devices) {
  const linked_code& added = *code_.emplace_back(std::move(code));
  for (abi::device* device : devices) {
    void* const variables = added.create_variables(*owner_, *device);
    if (variables != nullptr) variables_.push_back(variables);
    for (kernel_signature signature : added.kernels) {
      const char* const name = signature.entry->source_name;
      kernel_id*& id = names_[name];
      if (id == nullptr)
        id = kernels_.emplace_back(ref<kernel_id>::adopt(new source_id(name))).get();
      signature.variables = variables;
      static_cast<source_id*>(id)->add(*device, std::move(signature));
    }
  }
  for (const auto& [alias, name] : added.aliases) names_.emplace(alias, names_.at(name));
}

kernel_id* linked_image::find_by_name(std::string_view name) const {
  const auto found = names_.find(name);
  return found != names_.end() ? found->second : nullptr;
}

ref<device_image> linked_image::translate(context& /*owner*/,
                                          std::span<abi::device* const> /*devices*/,
                                          abi::bundle_state /*result*/) {
  return ref<device_image>(this);
}

std::unique_ptr<kernel_code> linked_image::open(context& owner, const kernel_id& id,
                                                const constant_values& values) const {
  return std::make_unique<source_code>(owner, static_cast<const source_id&>(id), values);
}

}  // namespace spoke::runtime
