#include "runtime/bundles/kernel_signature.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/import_request.hpp"

namespace spoke::runtime {
namespace {

using abi::argument_kind;
using abi::number_kind;

constexpr std::size_t chosen_group_size = 256;

// Kernels reinterpret local arrays as vectors, which a GPU needs aligned.
constexpr std::size_t least_local_alignment = 16;

std::string spell_parameter(const kernel_signature& kernel, std::size_t index) {
  const std::string_view name = kernel.parameters[index].name;
  const std::string_view type = kernel.parameters[index].type;
  if (name.empty() && type.empty()) return fmt::format("parameter {}", index);
  return fmt::format("parameter {} ('{}{}{}')", index, type,
                     name.empty() || type.empty() ? "" : " ", name);
}

std::string spell_argument(const abi::argument& given) {
  switch (given.kind) {
    case argument_kind::pointer:
      return "a pointer";
    case argument_kind::accessor:
      return "an accessor";
    case argument_kind::local_memory:
      return "local memory";
    case argument_kind::integer:
      return fmt::format("an integer of {} bytes", given.bytes);
    case argument_kind::floating_point:
      return fmt::format("a floating-point number of {} bytes", given.bytes);
    case argument_kind::value:
    case argument_kind::bytes:
      break;
  }
  return fmt::format("a value of {} bytes", given.bytes);
}

std::string spell_wanted(const abi::parameter& wanted) {
  if (wanted.kind == abi::parameter_kind::pointer) return "a USM pointer or an accessor";
  if (wanted.kind == abi::parameter_kind::local_memory)
    return "a local_accessor or work_group_memory";
  return spell_argument({wanted.number == number_kind::none ? argument_kind::value
                         : wanted.number == number_kind::floating_point
                             ? argument_kind::floating_point
                             : argument_kind::integer,
                         nullptr, wanted.bytes});
}

bool takes(const abi::parameter& wanted, const abi::argument& given) {
  const bool is_same_size =
      wanted.kind == abi::parameter_kind::value && wanted.bytes == given.bytes;
  switch (given.kind) {
    case argument_kind::pointer:
    case argument_kind::accessor:
      return wanted.kind == abi::parameter_kind::pointer;
    case argument_kind::local_memory:
      return wanted.kind == abi::parameter_kind::local_memory;
    case argument_kind::bytes:
      return wanted.kind != abi::parameter_kind::local_memory && wanted.bytes == given.bytes;
    case argument_kind::integer:  // OpenCL's cl_half is an integer type
      return is_same_size && (wanted.number != number_kind::floating_point || given.bytes == 2);
    case argument_kind::floating_point:
      return is_same_size &&
             (wanted.number == number_kind::none || wanted.number == number_kind::floating_point);
    case argument_kind::value:
      break;
  }
  return is_same_size;
}

[[noreturn]] void refuse_argument(const kernel_signature& kernel, const indexed_argument& wrong) {
  fail(error_kind::kernel_argument, "kernel '{}' was given {} for {}, which takes {}.",
       kernel.entry->source_name, spell_argument(wrong.given), spell_parameter(kernel, wrong.index),
       spell_wanted(kernel.parameters[wrong.index]));
}

void check_count(const kernel_signature& kernel, std::span<const indexed_argument> arguments) {
  const std::size_t count = kernel.parameters.size();
  const char* const plural = count == 1 ? "" : "s";
  if (!arguments.empty() && arguments.back().index >= count)
    fail(error_kind::kernel_argument,
         "kernel '{}' has {} parameter{}, but was given an argument with the index {}.",
         kernel.entry->source_name, count, plural, arguments.back().index);
  if (arguments.size() == count) return;
  std::size_t missing = 0;
  while (missing < arguments.size() && arguments[missing].index == missing) ++missing;
  fail(error_kind::kernel_argument,
       "kernel '{}' has {} parameter{}, but was given no argument for {}. Set each of them in "
       "every command group.",
       kernel.entry->source_name, count, plural, spell_parameter(kernel, missing));
}

// The total stops at the largest size, which the launch then refuses.
std::uint64_t reserve_local_memory(std::size_t& total, std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, least_local_alignment);
  const std::size_t start = (total + alignment - 1) & ~(alignment - 1);
  if (start < total || __builtin_add_overflow(start, bytes, &total)) total = SIZE_MAX;
  return start;
}

// As an OpenCL driver does when it is given no local size: every group is whole.
void choose_groups(const abi::kernel& entry, const backend::device_info& device,
                   abi::launch& shape) {
  shape.kind = abi::launch_kind::nd_range;
  std::size_t room = std::min<std::size_t>(chosen_group_size, device.max_group_size);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::size_t size = entry.required_local_size[axis];
    if (size == 0) {
      const std::size_t items = std::max<std::size_t>(shape.global_size[axis], 1);
      size = std::min<std::size_t>({room, items, device.max_local_size[axis]});
      while (items % size != 0) --size;
      room /= size;
    }
    shape.local_size[axis] = size;
  }
}

}  // namespace

kernel_signature signature_of_function(const abi::kernel& entry,
                                       abi::list<abi::placed_parameter> parameters) {
  kernel_signature made;
  made.entry = &entry;
  for (const abi::placed_parameter& each : parameters) {
    made.parameters.push_back(each.described);
    made.places.push_back({each.offset, each.local_alignment});
  }
  return made;
}

void bind_arguments(const kernel_signature& kernel, std::span<const indexed_argument> arguments,
                    const extent& offset, const backend::device_info& device, abi::launch& shape,
                    std::byte* closure) {
  check_count(kernel, arguments);
  const abi::kernel& entry = *kernel.entry;
  std::memset(closure, 0, entry.closure_size);
  if (kernel.has_header) {
    const imported_launch header{offset, kernel.variables, shape.dimensions};
    std::memcpy(closure, &header, sizeof header);
  } else if (offset != extent{}) {
    fail(error_kind::nd_range,
         "kernel '{}' is a free function, and cannot be launched with an offset. Pass the offset "
         "as an argument.",
         entry.source_name);
  }

  shape.local_memory_bytes = kernel.local_bytes;
  for (const indexed_argument& each : arguments) {
    const abi::argument& given = each.given;
    if (!takes(kernel.parameters[each.index], given)) refuse_argument(kernel, each);
    const kernel_signature::place place = kernel.places[each.index];
    if (given.kind == argument_kind::pointer) {
      std::memcpy(closure + place.offset, static_cast<const void*>(&given.data), sizeof(void*));
    } else if (given.kind == argument_kind::local_memory) {
      if (!has_groups(shape.kind))
        fail(error_kind::kernel_argument,
             "kernel '{}' was given local memory for {}, but has no work-groups. Launch it over "
             "an nd_range.",
             entry.source_name, spell_parameter(kernel, each.index));
      const std::uint64_t start =
          reserve_local_memory(shape.local_memory_bytes, given.bytes, place.local_alignment);
      std::memcpy(closure + place.offset, &start, sizeof start);
    } else if (given.kind != argument_kind::accessor) {
      std::memcpy(closure + place.offset, given.data, given.bytes);
    }
  }

  if (has_groups(shape.kind)) return;
  if (kernel.needs_groups || kernel.local_bytes != 0 || entry.required_local_size[0] != 0)
    choose_groups(entry, device, shape);
  else
    shape.kind = abi::launch_kind::range;  // a single task may ask for its id too
}

}  // namespace spoke::runtime
