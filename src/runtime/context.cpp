#include "runtime/context.hpp"

#include <algorithm>

#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "runtime/interop/backends.hpp"
#include "runtime/release_at_exit.hpp"

namespace spoke::runtime {
namespace {

std::vector<abi::device*> distinct_members(abi::list<abi::device*> devices) {
  if (devices.count == 0)
    fail(error_kind::invalid, "a context needs at least one device, but the list is empty.");
  const abi::device& first = **devices.begin();
  std::vector<abi::device*> members;
  for (abi::device* device : devices) {
    if (&device->owner != &first.owner)
      fail(error_kind::invalid,
           "'{}' and '{}' belong to different platforms, so they cannot share a context. Make a "
           "context for each platform.",
           first.info.name, device->info.name);
    if (std::ranges::count(members, device) == 0) members.push_back(device);
  }
  return members;
}

std::unique_ptr<backend::context> create_native(const std::vector<abi::device*>& members,
                                                const backend::foreign* adopted) {
  require_driver(members.front()->owner);
  std::vector<backend::device*> natives;
  natives.reserve(members.size());
  for (abi::device* device : members) natives.push_back(&device->native);
  if (adopted != nullptr)
    return interop_of(members.front()->owner).adopt_context(*adopted, natives);
  return members.front()->owner.native->create_context(natives);
}

}  // namespace

context::context(abi::list<abi::device*> devices, user_function on_errors,
                 const abi::properties& values, const backend::foreign* adopted)
    : object_with_properties(values),
      devices_(distinct_members(devices)),
      on_errors_(std::move(on_errors)),
      native_(create_native(devices_, adopted)),
      usm_(*this) {
  for (abi::device* device : devices_)
    kernels_.push_back(std::make_unique<kernel_table>(*native_, device->native));
}

kernel_table& context::kernels(const abi::device& device) const {
  require_driver(device.owner);
  return *kernels_[index_of(device)];
}

void context::recover_from_fork() {
  const abi::platform& owner = platform_of(*this);
  if (!owner.is_lost_to_fork) return;
  ++references;  // so that its kernels are never given back to the driver
  std::construct_at(&native_, context_for_child(owner));
}

std::size_t context::index_of(const abi::device& device) const {
  for (const abi::device* level = &device; level != nullptr; level = level->parent)
    if (const auto found = std::ranges::find(devices_, level); found != devices_.end())
      return found - devices_.begin();
  fail(error_kind::invalid,
       "'{}' is not one of the context's devices, nor a sub-device of one. Use a context that was "
       "made with it.",
       device.info.name);
}

}  // namespace spoke::runtime

namespace spoke::abi {

object* create_context(list<device*> devices, callback on_errors, const properties& values) {
  runtime::user_function handler(on_errors);
  return runtime::at_boundary(
      [&] { return new runtime::context(devices, std::move(handler), values); });
}

object* default_context(platform* owner) {
  const std::lock_guard lock(owner->mutex);
  if (owner->default_context == nullptr) {
    owner->default_context = create_context(devices_of_platform(owner), {}, {});
    runtime::release_default_context_at_exit(*owner);
  }
  retain(owner->default_context);
  return owner->default_context;
}

list<device*> devices_of_context(object* context) noexcept {
  const std::vector<device*>& members = runtime::as<runtime::context>(context).devices();
  return {members.data(), members.size()};
}

}  // namespace spoke::abi
