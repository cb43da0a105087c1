// Kernel bundles and kernels.
#include "runtime/bundles/bundle.hpp"
#include "runtime/errors.hpp"
#include "runtime/interop/native_image.hpp"

namespace spoke::runtime {
namespace {

using backend::handle_kind;

std::vector<abi::device*> bundle_devices(const context& owner, abi::list<abi::device*> devices) {
  check_bundle_devices(owner, {devices.begin(), devices.end()});
  return {devices.begin(), devices.end()};
}

ref<bundle> bundle_of(context& owner, std::span<abi::device* const> devices,
                      abi::bundle_state state, ref<device_image> image) {
  return make<bundle>(&owner, devices, state, std::vector<bundle::member>{{std::move(image)}});
}

// `kind` is what each failure of the driver's becomes.
template <typename Function>
auto failing_as(error_kind kind, Function function) {
  try {
    return function();
  } catch (const error& failure) {
    throw error(kind, failure.what());
  }
}

abi::object* adopt_programs(context& owner, abi::list<abi::foreign> passed,
                            std::span<abi::device* const> devices, abi::bundle_state state,
                            error_kind on_failure) {
  native_image::program_list programs;
  for (const abi::foreign& each : passed) {
    programs.push_back(
        failing_as(on_failure, [&] { return interop_of(owner).adopt_program(to_backend(each)); }));
    constexpr const char* names[] = {"input", "object", "executable"};
    if (const auto has = static_cast<int>(programs.back()->state()); has > static_cast<int>(state))
      fail(error_kind::invalid,
           "a program that is already in the state '{}' cannot become a bundle in the state '{}'.",
           names[has], names[static_cast<int>(state)]);
  }
  return failing_as(on_failure, [&] {
    return bundle_of(owner, devices, state,
                     native_image::of_programs(owner, std::move(programs), devices, state))
        .detach();
  });
}

// Spoke's own kernels are programs of their own, one for each device.
const backend::kernel_interop& compiled(const kernel& which, abi::device& device) {
  const auto* code = dynamic_cast<const backend::kernel_interop*>(&which.code().loaded_on(device));
  if (code == nullptr) backend::refuse_handles("kernels");
  return *code;
}

std::vector<backend::handle> programs_of(bundle& which) {
  std::vector<backend::handle> handles;
  for (const bundle::member& each : which.members()) {
    if (const auto* native = dynamic_cast<const native_image*>(each.image.get())) {
      for (const auto& program : native->programs()) handles.push_back(program->program_handle());
    } else if (which.state() == abi::bundle_state::executable) {
      for (const ref<kernel_id>& id : each.image->kernels())
        for (abi::device* device : which.devices())
          if (id->is_compatible(*device))
            handles.push_back(compiled(*make<kernel>(which, *id), *device).program_handle());
    }
  }
  return handles;
}

backend::handle handle_of(const kernel& which) {
  for (abi::device* device : which.source().devices()) {
    if (!which.id().is_compatible(*device)) continue;
    if (const auto* native =
            dynamic_cast<const backend::native_kernel*>(&which.code().loaded_on(*device)))
      return native->kernel_handle();
    return compiled(which, *device).kernel_handle();
  }
  fail(error_kind::kernel_not_supported, "kernel '{}' can run on no device of its bundle.",
       which.id().name());
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;
using runtime::native_image;
using runtime::target_context;

natives natives_of_bundle(std::uint32_t backend, object* bundle) {
  return at_boundary([&] {
    auto& which = as<runtime::bundle>(bundle);
    const platform& owner = runtime::platform_of(which.owner());
    runtime::require_backend(backend, owner, "the kernel bundle");
    return runtime::hand_out(owner, backend::handle_kind::program, runtime::programs_of(which));
  });
}

natives natives_of_kernel(std::uint32_t backend, object* kernel) {
  return at_boundary([&] {
    const auto& which = as<runtime::kernel>(kernel);
    const platform& owner = runtime::platform_of(which.source().owner());
    runtime::require_backend(backend, owner, "the kernel");
    return runtime::hand_out(owner, backend::handle_kind::kernel, {runtime::handle_of(which)});
  });
}

object* adopt_program(const foreign& passed, object* context, std::uint32_t state) {
  return at_boundary([&] {
    runtime::context& owner = target_context(passed.backend, context);
    return runtime::adopt_programs(owner, {&passed, 1}, owner.devices(),
                                   static_cast<bundle_state>(state), error_kind::invalid);
  });
}

object* bundle_of_programs(std::uint32_t backend, list<foreign> passed, object* context,
                           list<device*> devices, std::uint32_t state) {
  return at_boundary([&] {
    runtime::context& owner = target_context(backend, context);
    return runtime::adopt_programs(owner, passed, runtime::bundle_devices(owner, devices),
                                   static_cast<bundle_state>(state), error_kind::build);
  });
}

object* bundle_of_native_kernels(std::uint32_t backend, list<foreign> passed, object* context,
                                 list<device*> devices) {
  return at_boundary([&] {
    runtime::context& owner = target_context(backend, context);
    const std::vector<device*> members = runtime::bundle_devices(owner, devices);
    auto image = runtime::failing_as(error_kind::build,
                                     [&] { return native_image::of_kernels(owner, passed, {}); });
    return runtime::bundle_of(owner, members, bundle_state::executable, std::move(image)).detach();
  });
}

object* adopt_kernel(const foreign& passed, object* context, object* bundle_if_known) {
  return at_boundary([&] {
    runtime::context& owner = target_context(passed.backend, context);
    native_image::program_list programs;
    if (bundle_if_known != nullptr)
      for (const runtime::bundle::member& each : as<runtime::bundle>(bundle_if_known).members())
        if (const auto* native = dynamic_cast<const native_image*>(each.image.get()))
          programs.insert(programs.end(), native->programs().begin(), native->programs().end());
    const auto image = native_image::of_kernels(owner, {&passed, 1}, std::move(programs));
    const auto source = runtime::bundle_of(owner, owner.devices(), bundle_state::executable, image);
    return new runtime::kernel(*source, *image->kernels().front());
  });
}

}  // namespace spoke::abi
