// Gets bundles of the application's kernels, and makes new bundles from old ones.
#include <algorithm>
#include <functional>

#include <sycl/aspect.hpp>

#include "runtime/bundles/application_kernels.hpp"
#include "runtime/bundles/bundle.hpp"
#include "runtime/errors.hpp"
#include "runtime/interop/native_image.hpp"
#include "runtime/sources/source_objects.hpp"

namespace spoke::runtime {
namespace {

using device_span = std::span<abi::device* const>;
using members = std::vector<bundle::member>;

template <typename T>
std::span<const T> span_of(abi::list<T> elements) {
  return {elements.first, elements.count};
}

// Null if all can have bundles in that state.
abi::device* find_unable(device_span devices, abi::bundle_state state) {
  if (state == abi::bundle_state::executable) return nullptr;
  const auto needed =
      static_cast<unsigned>(state == abi::bundle_state::input ? sycl::aspect::online_compiler
                                                              : sycl::aspect::online_linker);
  for (abi::device* device : devices)
    if ((abi::device_number(device, abi::number_fact::aspects) >> needed & 1U) == 0) return device;
  return nullptr;
}

void check_request(const context& owner, device_span devices, abi::bundle_state state) {
  check_bundle_devices(owner, devices);
  if (const abi::device* unable = find_unable(devices, state))
    fail(error_kind::invalid, "'{}' lacks aspect::{}. Ask for an executable bundle.",
         unable->info.name,
         state == abi::bundle_state::input ? "online_compiler" : "online_linker");
}

bool suits_any(const kernel_id& id, device_span devices) {
  return std::ranges::any_of(devices, [&](abi::device* each) { return id.is_compatible(*each); });
}

bool suits_any(const device_image& image, device_span devices) {
  return image.kernels().empty() ||
         std::ranges::any_of(image.kernels(), [&](auto& id) { return suits_any(*id, devices); });
}

members compatible_images(device_span devices) {
  members found;
  for (ref<device_image>& image : application_images())
    if (suits_any(*image, devices)) found.push_back({std::move(image)});
  return found;
}

members images_of(std::span<abi::object* const> ids, device_span devices) {
  members found;
  for (abi::object* handle : ids) {
    const auto& id = as<kernel_id>(handle);
    ref<device_image> image = application_image_of(id);
    if (!image)
      fail(error_kind::invalid,
           "kernel '{}' is not defined in the application. Take it from the bundle that gave its "
           "id.",
           id.name());
    if (!suits_any(id, devices))
      fail(error_kind::invalid,
           "kernel '{}' is compatible with none of the bundle's devices. Check with "
           "has_kernel_bundle first; submitting the kernel says what it lacks.",
           id.name());
    found.push_back({std::move(image)});
  }
  return found;
}

bundle* new_bundle(context& owner, device_span devices, abi::bundle_state state, members images) {
  if (state != abi::bundle_state::input)
    for (bundle::member& each : images) each.image = each.image->translate(owner, devices, state);
  return new bundle(&owner, devices, state, std::move(images));
}

// All that the bundles hold, for `devices`.
ref<bundle> merge(std::span<abi::object* const> bundles, device_span devices) {
  const bundle& first = as<bundle>(bundles.front());
  members images;
  constant_values values;
  for (abi::object* handle : bundles) {
    const bundle& each = as<bundle>(handle);
    if (&each.owner() != &first.owner())
      fail(error_kind::invalid,
           "kernel bundles of different contexts cannot be joined or linked. Get them all from "
           "one context.");
    images.insert(images.end(), each.members().begin(), each.members().end());
    values.fill_from(each.values());
  }
  return make<bundle>(&first.owner(), devices, first.state(), std::move(images), std::move(values));
}

bool is_in_all(const abi::device& device, std::span<abi::object* const> bundles) {
  return std::ranges::all_of(
      bundles, [&](abi::object* each) { return as<bundle>(each).has_device(device); });
}

bundle* translate(std::span<abi::object* const> bundles, const abi::list<abi::device*>* named,
                  abi::bundle_state result) {
  if (bundles.empty())
    fail(error_kind::invalid, "link needs at least one kernel bundle, but the list is empty.");
  std::vector<abi::device*> devices = as<bundle>(bundles.front()).devices();
  std::erase_if(devices, [&](const abi::device* each) { return !is_in_all(*each, bundles); });
  if (named != nullptr) devices.assign(named->begin(), named->end());
  const ref<bundle> source = merge(bundles, devices);
  require_a_device(devices);
  for (const abi::device* device : devices)
    if (!is_in_all(*device, bundles))
      fail(error_kind::invalid,
           "'{}' is not one of the kernel bundle's devices. Name it when you get the bundle.",
           device->info.name);

  const auto values = std::make_shared<const constant_values>(source->values());
  members images;
  for (const bundle::member& each : gather_source_objects(gather_native_images(*source)))
    if (suits_any(*each.image, devices))
      images.push_back({each.image->translate(source->owner(), source->devices(), result),
                        source->state() == abi::bundle_state::input ? values : each.values});
  return new bundle(&source->owner(), devices, result, std::move(images), *values);
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;
using runtime::span_of;

object* application_bundle() {
  runtime::members all;
  for (auto& image : runtime::application_images()) all.push_back({std::move(image)});
  return new runtime::bundle(nullptr, {}, bundle_state::input, std::move(all));
}

object* get_bundle(object* context, list<device*> targets, bundle_state state,
                   const list<object*>* ids) {
  return at_boundary([&] {
    auto& owner = as<runtime::context>(context);
    const auto devices = span_of(targets);
    runtime::check_request(owner, devices, state);
    return runtime::new_bundle(owner, devices, state,
                               ids != nullptr ? runtime::images_of(span_of(*ids), devices)
                                              : runtime::compatible_images(devices));
  });
}

bool has_bundle(object* context, list<device*> targets, bundle_state state,
                const list<object*>* ids) {
  return at_boundary([&] {
    const auto devices = span_of(targets);
    runtime::check_bundle_devices(as<runtime::context>(context), devices);
    if (runtime::find_unable(devices, state) != nullptr) return false;
    if (ids == nullptr) return !runtime::compatible_images(devices).empty();
    return std::ranges::all_of(*ids, [&](object* handle) {
      const auto& id = as<runtime::kernel_id>(handle);
      return runtime::application_image_of(id) && runtime::suits_any(id, devices);
    });
  });
}

object* select_bundle(object* context, list<device*> targets, bundle_state state,
                      bool (*wants)(void*, object* const*), void* selector) {
  return at_boundary([&] {
    auto& owner = as<runtime::context>(context);
    const auto devices = span_of(targets);
    runtime::check_request(owner, devices, state);
    runtime::members chosen;
    for (runtime::bundle::member& each : runtime::compatible_images(devices))
      if (object* const image = each.image.get(); wants(selector, &image))
        chosen.push_back(std::move(each));
    return new runtime::bundle(&owner, devices, state, std::move(chosen));
  });
}

object* join_bundles(list<object*> bundles) {
  return at_boundary([&] {
    const auto& devices = as<runtime::bundle>(*bundles.begin()).devices();
    auto joined = runtime::merge(span_of(bundles), devices);
    for (object* each : bundles)
      if (!std::ranges::is_permutation(as<runtime::bundle>(each).devices(), devices))
        fail(error_kind::invalid,
             "kernel bundles with different devices cannot be joined. Get them all for the same "
             "devices.");
    return joined.detach();
  });
}

object* translate_bundles(list<object*> bundles, const list<device*>* devices,
                          bundle_state result) {
  return at_boundary([&] { return runtime::translate(span_of(bundles), devices, result); });
}

}  // namespace spoke::abi
