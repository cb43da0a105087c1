// Platforms, devices and contexts.
#include "runtime/interop/devices.hpp"

#include <sycl/info.hpp>

#include "runtime/errors.hpp"
#include "runtime/inventory.hpp"
#include "runtime/sub_devices.hpp"

namespace spoke::runtime {
namespace {

abi::device* find_among_parts(abi::device& parent, backend::handle wanted) {
  if (parent.native.partitions().domains.empty()) return nullptr;
  constexpr auto any =
      static_cast<std::uint32_t>(sycl::info::partition_affinity_domain::next_partitionable);
  for (abi::device* part : abi::partition_by_affinity(&parent, any)) {
    if (part->native.native_handle() == wanted) return part;
    if (abi::device* found = find_among_parts(*part, wanted)) return found;
  }
  return nullptr;
}

abi::device* find_device(const abi::platform& owner, backend::handle wanted) {
  for (abi::device* each : owner.devices)
    if (each->native.native_handle() == wanted) return each;
  for (abi::device* each : all_sub_devices())
    if (&each->owner == &owner && each->native.native_handle() == wanted) return each;

  // Level Zero's sub-devices have the same handles whoever asks for them.
  if (owner.backend_id == static_cast<std::uint32_t>(sycl::backend::level_zero))
    for (abi::device* each : owner.devices)
      if (abi::device* found = find_among_parts(*each, wanted)) return found;

  backend::platform_interop& driver = interop_of(owner);
  const auto lineage = driver.lineage_of(wanted);
  abi::device* const parent = lineage ? find_device(owner, lineage->parent) : nullptr;
  if (parent == nullptr) return nullptr;
  return &adopt_sub_device(*parent, wanted, lineage->origin,
                           [&] { return driver.adopt_sub_device(wanted, parent->native); });
}

[[noreturn]] void refuse_unknown(std::string_view what, std::uint32_t backend,
                                 backend::handle value) {
  fail(error_kind::invalid,
       "{:#x} is not the handle of {} that Spoke lists for {}. Check that it is of that driver, "
       "and that ONEAPI_DEVICE_SELECTOR does not hide it; sycl-ls says what is left out and why.",
       value, what, backend_name(backend));
}

}  // namespace

std::vector<abi::platform*> platforms_of_backend(std::uint32_t backend) {
  std::vector<abi::platform*> found = the_inventory().platforms();
  std::erase_if(found, [&](const abi::platform* each) { return each->backend_id != backend; });
  return found;
}

abi::device& device_with_handle(std::uint32_t backend, backend::handle wanted) {
  for (const abi::platform* owner : platforms_of_backend(backend))
    if (abi::device* found = find_device(*owner, wanted)) return *found;
  refuse_unknown("a device", backend, wanted);
}

std::vector<abi::device*> devices_of_handle(std::uint32_t backend, backend::handle context) {
  std::vector<abi::device*> members;
  for (const abi::platform* owner : platforms_of_backend(backend))
    for (const backend::handle each : interop_of(*owner).devices_of_context(context))
      if (abi::device* found = find_device(*owner, each)) members.push_back(found);
  return members;
}

}  // namespace spoke::runtime

namespace spoke::abi {

using backend::handle_kind;
using runtime::at_boundary;
using runtime::interop_of;
using runtime::require_backend;

natives natives_of_platform(std::uint32_t backend, platform* which) {
  return at_boundary([&] {
    require_backend(backend, *which, "the platform");
    return runtime::hand_out(*which, handle_kind::platform, {which->native->native_handle()});
  });
}

natives natives_of_device(std::uint32_t backend, device* which) {
  return at_boundary([&] {
    require_backend(backend, which->owner, "the device");
    interop_of(which->owner).note_exchange(which->native);
    return runtime::hand_out(which->owner, handle_kind::device, {which->native.native_handle()});
  });
}

natives natives_of_context(std::uint32_t backend, object* context) {
  return at_boundary([&] {
    const runtime::context& which = runtime::target_context(backend, context);
    std::vector<native_handle> handles = interop_of(which).context_handles();
    device& first = *which.devices().front();
    interop_of(first.owner).note_exchange(first.native);
    return runtime::hand_out(first.owner, handle_kind::context, std::move(handles));
  });
}

platform* adopt_platform(const foreign& passed) {
  return at_boundary([&] {
    for (platform* each : runtime::platforms_of_backend(passed.backend))
      if (passed.value != 0 && each->native->native_handle() == passed.value) return each;
    runtime::refuse_unknown("a platform", passed.backend, passed.value);
  });
}

device* adopt_device(const foreign& passed) {
  return at_boundary([&] {
    device& found = runtime::device_with_handle(passed.backend, passed.value);
    interop_of(found.owner).note_exchange(found.native);
    return &found;
  });
}

object* adopt_context(const foreign& passed, list<device*> devices, callback on_errors) {
  runtime::user_function handler(on_errors);
  return at_boundary([&] {
    if (passed.value == 0) fail(error_kind::invalid, "make_context was given a null handle.");
    std::vector<device*> members(devices.begin(), devices.end());
    if (members.empty()) members = runtime::devices_of_handle(passed.backend, passed.value);
    if (members.empty())
      fail(error_kind::invalid,
           "make_context found no device that Spoke lists for {} in the context {:#x}. Name its "
           "devices if the backend takes a list, and check that ONEAPI_DEVICE_SELECTOR does not "
           "hide them.",
           runtime::backend_name(passed.backend), passed.value);
    for (const device* each : members) require_backend(passed.backend, each->owner, "a device");
    const backend::foreign adopted = runtime::to_backend(passed);
    return new runtime::context({members.data(), members.size()}, std::move(handler), {}, &adopted);
  });
}

}  // namespace spoke::abi
