#include "runtime/kernels/launch_arguments.hpp"

#include <array>
#include <bit>
#include <cstring>

#include <sycl/abi/memory.hpp>

namespace spoke::runtime {
namespace {

const accessor_place* accessor_over(argument_field field, const launch_arguments& arguments) {
  for (const accessor_place& each : arguments.accessors)
    if (field.offset < each.offset + sizeof(abi::accessor_slot) &&
        each.offset < std::size_t{field.offset} + field.bytes)
      return &each;
  return nullptr;
}

bool read(argument_field field, std::span<const std::byte> closure, std::uint64_t& value) {
  if (std::size_t{field.offset} + field.bytes > closure.size()) return false;
  std::memcpy(&value, closure.data() + field.offset, field.bytes);
  return true;
}

void find_values(const wanted_facts& wanted, const backend::launch& work,
                 const launch_arguments& arguments, launch_facts& facts) {
  for (std::uint32_t position = 0; position < wanted.value_count; ++position) {
    const argument_field field = wanted.values[position];
    if (field.has(argument_field::is_range))
      facts.values[position] = work.global_size[field.offset];
    else if (accessor_over(field, arguments) != nullptr ||
             !read(field, work.closure, facts.values[position]))
      continue;
    facts.known |= std::uint64_t{1} << position;
  }
}

void find_pointers(const wanted_facts& wanted, const backend::launch& work,
                   const launch_arguments& arguments, launch_facts& facts) {
  const std::span fields(wanted.pointers.data(), wanted.pointer_count);
  std::array<std::uintptr_t, wanted_facts::max_pointers> addresses{};
  std::array<address_range, wanted_facts::max_pointers> reach;
  bool has_address = false;
  for (std::uint32_t position = 0; position < fields.size(); ++position) {
    bool is_aligned = false;
    if (const accessor_place* accessor = accessor_over(fields[position], arguments)) {
      if (accessor->offset != fields[position].offset) continue;
      reach[position] = accessor->memory;
      is_aligned = accessor->is_aligned;
    } else if (read(fields[position], work.closure, addresses[position])) {
      if (addresses[position] == 0) reach[position] = {0, 0};
      is_aligned = addresses[position] % assumed_alignment == 0;
      has_address = true;
    }
    if (is_aligned && fields[position].has(argument_field::wants_alignment))
      facts.aligned |= 1U << position;
  }
  if (has_address) arguments.allocations.locate({addresses.data(), fields.size()}, reach);

  std::uint32_t shared = 0;
  for (std::uint32_t writer = 0; writer < fields.size(); ++writer) {
    if (!fields[writer].has(argument_field::is_written)) continue;
    for (std::uint32_t other = 0; other < fields.size(); ++other)
      if (other != writer && reach[writer].overlaps(reach[other]))
        shared |= 1U << writer | 1U << other;
  }
  facts.isolated = static_cast<std::uint32_t>((std::uint64_t{1} << fields.size()) - 1) & ~shared;
}

}  // namespace

launch_facts facts_of(const wanted_facts& wanted, const backend::launch& work,
                      const launch_arguments& arguments) {
  launch_facts facts;
  find_values(wanted, work, arguments, facts);
  find_pointers(wanted, work, arguments, facts);
  return facts;
}

bool implies(const launch_facts& given, const launch_facts& needed) {
  if ((needed.known & ~given.known) != 0 || (needed.isolated & ~given.isolated) != 0 ||
      (needed.aligned & ~given.aligned) != 0)
    return false;
  for (std::uint64_t left = needed.known; left != 0; left &= left - 1)
    if (const int position = std::countr_zero(left);
        given.values[position] != needed.values[position])
      return false;
  return true;
}

launch_facts common_to(const launch_facts& one, const launch_facts& other) {
  launch_facts common{.isolated = one.isolated & other.isolated,
                      .aligned = one.aligned & other.aligned};
  for (std::uint64_t left = one.known & other.known; left != 0; left &= left - 1)
    if (const int position = std::countr_zero(left);
        one.values[position] == other.values[position]) {
      common.known |= std::uint64_t{1} << position;
      common.values[position] = one.values[position];
    }
  return common;
}

}  // namespace spoke::runtime
