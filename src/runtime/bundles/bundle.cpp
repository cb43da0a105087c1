#include "runtime/bundles/bundle.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "runtime/errors.hpp"

namespace spoke::runtime {

bundle::bundle(context* owner, std::span<abi::device* const> devices, abi::bundle_state state,
               std::vector<member> members, constant_values values)
    : owner_(owner), state_(state), values_(std::move(values)) {
  for (abi::device* device : devices)
    if (!has_device(*device)) devices_.push_back(device);
  auto hash = reinterpret_cast<std::uintptr_t>(owner);
  std::unordered_set<const device_image*> seen;
  for (member& each : members) {
    if (!seen.insert(each.image.get()).second) continue;
    for (const ref<kernel_id>& id : each.image->kernels())
      if (holders_.emplace(id.get(), members_.size()).second)
        (id->is_listed() ? ids_ : unlisted_ids_).push_back(id.get());
    hash += reinterpret_cast<std::uintptr_t>(each.image.get());
    images_.push_back(each.image.get());
    members_.push_back(std::move(each));
  }
  facts_ = {owner,
            {devices_.data(), devices_.size()},
            {images_.data(), images_.size()},
            {ids_.data(), ids_.size()},
            hash};
}

bool bundle::has_device(const abi::device& device) const {
  return std::ranges::count(devices_, &device) != 0;
}

const bundle::member* bundle::holder_of(const kernel_id* id) const {
  const auto found = holders_.find(id);
  return found != holders_.end() ? &members_[found->second] : nullptr;
}

bool bundle::equals(const bundle& other) const {
  if (this == &other) return true;
  const auto is_same = [](const member& a, const member& b) {
    return a.image.get() == b.image.get() &&
           (*a.values == *b.values || !a.image->uses_constant(nullptr));
  };
  return facts_.hash == other.facts_.hash && owner_.get() == other.owner_.get() &&
         std::ranges::is_permutation(devices_, other.devices_) &&
         std::ranges::is_permutation(members_, other.members_, is_same);
}

constant_values bundle::values() const {
  const std::lock_guard lock(values_mutex_);
  return values_;
}

void bundle::set_value(abi::specialization_constant which, const void* value) {
  const std::lock_guard lock(values_mutex_);
  values_.set(which, value);
}

void require_a_device(std::span<abi::device* const> devices) {
  if (devices.empty())
    fail(error_kind::invalid, "a kernel bundle needs at least one device, but the list is empty.");
}

void check_bundle_devices(const context& owner, std::span<abi::device* const> devices) {
  require_a_device(devices);
  for (const abi::device* device : devices) owner.require(*device);
}

kernel::kernel(bundle& source, kernel_id& id) : source_(&source), id_(&id) {
  const bundle::member* holder = source.holder_of(&id);
  if (holder == nullptr)
    fail(error_kind::invalid,
         "the kernel bundle does not contain kernel '{}'. Name the kernel when you get the "
         "bundle, or check with has_kernel first.",
         id.name());
  values_ = holder->values.get();
  code_ = holder->image->open(source.owner(), id, *values_);
  attributes_ = code_->attributes();
  facts_ = {&source, &id, attributes_.c_str()};
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;

namespace {

bool suits(object* id, device* target) {
  return target == nullptr || as<runtime::kernel_id>(id).is_compatible(*target);
}

}  // namespace

const char* name_of_kernel_id(object* id) noexcept {
  return as<runtime::kernel_id>(id).name().c_str();
}

bool is_compatible(list<object*> ids, device* target) {
  return std::ranges::all_of(ids, [&](object* id) { return suits(id, target); });
}

bool image_has_kernel(object* image, object* id, device* target) noexcept {
  return std::ranges::any_of(as<runtime::device_image>(image).kernels(),
                             [&](const auto& each) { return each.get() == id; }) &&
         suits(id, target);
}

bool bundle_has_kernel(object* bundle, object* id, device* target) noexcept {
  return as<runtime::bundle>(bundle).holder_of(&as<runtime::kernel_id>(id)) != nullptr &&
         suits(id, target);
}

const bundle_facts& facts_of_bundle(object* bundle) noexcept {
  return as<runtime::bundle>(bundle).facts();
}

bool are_equal_bundles(object* first, object* second) noexcept {
  return as<runtime::bundle>(first).equals(as<runtime::bundle>(second));
}

void set_bundle_constant(object* bundle, specialization_constant which, const void* value) {
  as<runtime::bundle>(bundle).set_value(which, value);
}

void get_bundle_constant(object* bundle, specialization_constant which, void* value) {
  std::memcpy(value, as<runtime::bundle>(bundle).values().get(which).data(), which.size);
}

bool bundle_uses_constant(object* bundle, const void* id) noexcept {
  return std::ranges::any_of(as<runtime::bundle>(bundle).members(),
                             [&](const auto& each) { return each.image->uses_constant(id); });
}

object* get_kernel(object* bundle, object* id) {
  return at_boundary(
      [&] { return new runtime::kernel(as<runtime::bundle>(bundle), as<runtime::kernel_id>(id)); });
}

const kernel_facts& facts_of_kernel(object* kernel) noexcept {
  return as<runtime::kernel>(kernel).facts();
}

std::uint32_t parameter_count(object* kernel) {
  return at_boundary([&] { return as<runtime::kernel>(kernel).code().parameter_count(); });
}

std::uint64_t kernel_number(object* kernel, device* target, kernel_fact fact) {
  return at_boundary([&] {
    const auto& asked = as<runtime::kernel>(kernel);
    if (!asked.id().is_compatible(*target))
      fail(error_kind::invalid,
           "kernel '{}' is not compatible with '{}', so nothing is known of it there. Check with "
           "is_compatible first.",
           asked.id().name(), target->info.name);
    asked.source().owner().require(*target);
    return asked.code().number(*target, fact);
  });
}

}  // namespace spoke::abi
