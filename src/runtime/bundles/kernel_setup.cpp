#include "runtime/bundles/kernel_setup.hpp"

#include <algorithm>
#include <cstring>

#include "backend/arguments.hpp"
#include "runtime/bundles/application_kernels.hpp"
#include "runtime/command_group.hpp"
#include "runtime/errors.hpp"
#include "runtime/launch_limits.hpp"

namespace spoke::runtime {
namespace {

static_assert(static_cast<backend::argument_kind>(abi::argument_kind::accessor) ==
                  backend::argument_kind::buffer &&
              static_cast<backend::argument_kind>(abi::argument_kind::local_memory) ==
                  backend::argument_kind::local_memory);

constexpr std::size_t usual_argument_count = 12;

bool is_value(abi::argument_kind kind) {
  return kind == abi::argument_kind::value || kind >= abi::argument_kind::bytes;
}

[[noreturn]] void refuse_both_ways() {
  fail(error_kind::invalid,
       "a command group cannot have both a kernel bundle and specialization constants of its own. "
       "Set and get the constants through the bundle.");
}

[[noreturn]] void refuse_device(std::string_view kernel_name, const abi::device& device) {
  fail(error_kind::kernel_not_supported,
       "the kernel bundle has no code of kernel '{}' for '{}'. Get the bundle for that device, "
       "and check with has_kernel.",
       kernel_name, device.info.name);
}

void require_device(const bundle& source, std::string_view kernel_name, const abi::device& device) {
  for (const abi::device* level = &device; level != nullptr; level = level->parent)
    if (source.has_device(*level)) return;
  refuse_device(kernel_name, device);
}

}  // namespace

void kernel_setup::use_bundle(bundle& chosen) {
  if (&chosen.owner() != &lane_.owner() ||
      (secondary_ != nullptr && &chosen.owner() != &secondary_->owner()))
    fail(error_kind::invalid,
         "the kernel bundle and the queue have different contexts. Get the bundle from "
         "queue::get_context().");
  if (!values_.empty()) refuse_both_ways();
  bundle_ = ref(&chosen);
}

constant_values& kernel_setup::own_values() {
  if (bundle_) refuse_both_ways();
  return values_;
}

const constant_values& kernel_setup::values_for(const abi::kernel& entry,
                                                const lane& target) const {
  if (!bundle_) return values_;
  const bundle::member* holder = bundle_->holder_of(id_of(entry));
  if (holder == nullptr)
    fail(error_kind::kernel_not_supported,
         "kernel '{}' is not in the kernel bundle that its command group uses. Name the kernel "
         "when you get the bundle.",
         entry.source_name);
  require_device(*bundle_, entry.source_name, target.device());
  return *holder->values;
}

void kernel_setup::set_argument(int index, const abi::argument& given) {
  if (index < 0)
    fail(error_kind::kernel_argument, "set_arg was given the index {}; indices start at 0.", index);
  indexed_argument kept{static_cast<std::uint32_t>(index), given};
  if (is_value(given.kind) && given.bytes != 0) {
    if (given.data == nullptr || given.bytes > UINT32_MAX)
      fail(error_kind::kernel_argument,
           "set_arg was given {} bytes at {} for the index {}. Give raw_kernel_arg the address "
           "and the size of a value.",
           given.bytes, given.data, index);
    kept.given.data = std::memcpy(arguments_.get_allocator().resource()->allocate(given.bytes, 1),
                                  given.data, given.bytes);
  }
  arguments_.reserve(usual_argument_count);
  const auto place = std::ranges::lower_bound(arguments_, kept.index, {}, &indexed_argument::index);
  if (place != arguments_.end() && place->index == kept.index)
    *place = kept;
  else
    arguments_.insert(place, kept);
}

void kernel_setup::set_kernel(kernel& chosen, const abi::launch& shape,
                              const std::size_t (&offset)[3]) {
  if (!chosen.code().takes_parameters())
    fail(error_kind::invalid,
         "kernel '{}' is a kernel of the application, and cannot be launched as a sycl::kernel. "
         "Pass its function object, after use_kernel_bundle if it should come from a bundle.",
         chosen.id().name());
  if (&chosen.source().owner() != &lane_.owner())
    fail(error_kind::invalid,
         "kernel '{}' and the queue have different contexts. Make the kernel in "
         "queue::get_context().",
         chosen.id().name());
  require_device(chosen.source(), chosen.id().name(), lane_.device());
  // The launch of a kernel with a signature says what the device lacks.
  signature_ = chosen.code().signature(&lane_.device());
  if (signature_ == nullptr && !chosen.id().is_compatible(lane_.device()))
    refuse_device(chosen.id().name(), lane_.device());
  kernel_ = ref(&chosen);
  shape_ = shape;
  offset_ = {offset[0], offset[1], offset[2]};
}

abi::launch kernel_setup::bind(std::byte* closure) const {
  abi::launch shape = shape_;
  bind_arguments(*signature_, arguments_, offset_, lane_.device().info, shape, closure);
  return shape;
}

kernel_setup::packed_arguments kernel_setup::pack() const {
  packed_arguments packed;
  const backend::argument_list list{offset_, shape_.dimensions,
                                    shape_.kind != abi::launch_kind::range, arguments_.size()};
  packed.closure.resize(backend::offset_of_argument(arguments_.size()));
  std::memcpy(packed.closure.data(), &list, sizeof list);

  const std::uint32_t count = kernel_->code().parameter_count();
  std::size_t position = 0;
  for (const auto& [index, given] : arguments_) {
    if (index >= count)
      fail(error_kind::kernel_argument,
           "kernel '{}' has {} parameters, but was given an argument with the index {}.",
           kernel_->id().name(), count, index);
    const std::size_t offset = backend::offset_of_argument(position++);
    const backend::argument_kind kind = is_value(given.kind)
                                            ? backend::argument_kind::value
                                            : static_cast<backend::argument_kind>(given.kind);
    backend::packed_argument record{nullptr, 0, index, kind, given.bytes, packed.closure.size()};
    if (given.kind == abi::argument_kind::pointer) record.address = const_cast<void*>(given.data);
    if (given.kind == abi::argument_kind::accessor && given.data != nullptr)
      packed.buffers.push_back({offset, static_cast<const abi::object*>(given.data)});
    if (given.kind == abi::argument_kind::local_memory) packed.local_memory_bytes += given.bytes;
    std::memcpy(packed.closure.data() + offset, &record, sizeof record);
    const std::span value(static_cast<const std::byte*>(given.data),
                          is_value(given.kind) ? given.bytes : 0);
    packed.closure.insert(packed.closure.end(), value.begin(), value.end());
  }
  return packed;
}

device_work kernel_setup::prepare(std::span<const std::byte> closure,
                                  std::size_t local_memory_bytes) const {
  if (is_empty(shape_)) return {};
  abi::device& device = lane_.device();
  abi::launch shape = shape_;
  shape.local_memory_bytes = local_memory_bytes;
  const abi::kernel described{nullptr, "", kernel_->id().name().c_str(), 0, 1, 0, {}};
  if (local_memory_bytes != 0 && !has_groups(shape.kind))
    fail(error_kind::kernel_argument,
         "kernel '{}' was given a local accessor, but has no work-groups. Launch it over an "
         "nd_range.",
         described.source_name);
  check_launch(described, shape, device.info);
  backend::kernel& code = kernel_->code().loaded_on(device);
  check_driver_limit(described, shape, device.info, code.max_group_size);
  return backend::launch{.code = &code,
                         .closure = closure,
                         .global_size = std::to_array(shape.global_size),
                         .local_size = std::to_array(shape.local_size),
                         .local_memory_bytes = local_memory_bytes};
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;

void use_bundle(command_group* group, object* bundle) {
  at_boundary([&] { group->setup().use_bundle(as<runtime::bundle>(bundle)); });
}

void set_group_constant(command_group* group, specialization_constant which, const void* value) {
  at_boundary([&] { group->setup().own_values().set(which, value); });
}

void get_group_constant(command_group* group, specialization_constant which, void* value) {
  at_boundary(
      [&] { std::memcpy(value, group->setup().own_values().get(which).data(), which.size); });
}

void set_argument(command_group* group, int index, const argument& given) {
  at_boundary([&] { group->setup().set_argument(index, given); });
  if (given.kind == argument_kind::accessor)
    add_accessor(group, static_cast<object*>(const_cast<void*>(given.data)));
}

void set_kernel_object(command_group* group, object* kernel, const launch& shape,
                       const std::size_t (&offset)[3]) {
  at_boundary([&] { group->set_kernel_object(as<runtime::kernel>(kernel), shape, offset); });
}

}  // namespace spoke::abi
