#include "runtime/memory_command.hpp"

#include <algorithm>

#include "runtime/accessor.hpp"

namespace spoke::runtime {
namespace {

using operation = abi::memory_operation;

std::size_t bytes_of(abi::object* operand) { return as<accessor>(operand).layout().bytes(); }

std::size_t bytes_of(const abi::memory_command& command) {
  if (command.from.accessor != nullptr) return bytes_of(command.from.accessor);
  if (command.to.accessor != nullptr) return bytes_of(command.to.accessor);
  return command.count * command.element_bytes;
}

region region_of(const abi::memory_operand& operand, std::byte* storage, std::size_t bytes) {
  if (operand.accessor == nullptr)
    return {static_cast<std::byte*>(const_cast<void*>(operand.pointer)), {.row_bytes = bytes}};
  const auto& elements = as<accessor>(operand.accessor);
  return {elements.first_in(storage), elements.layout()};
}

bool is_null(const abi::memory_operand& operand) {
  return operand.pointer == nullptr && operand.accessor == nullptr;
}

}  // namespace

void check_memory_command(const abi::memory_command& command) {
  const bool copies = command.operation == operation::copy;
  if (!copies && command.operation != operation::fill) return;
  const char* name = copies ? "copy" : "fill";
  if (std::ptrdiff_t total = 0;
      __builtin_mul_overflow(command.count, command.element_bytes, &total))
    fail(error_kind::invalid,
         "a {} of {} elements of {} bytes is larger than any memory. Check the count for a "
         "negative or overflowed value.",
         name, command.count, command.element_bytes);
  const std::size_t bytes = bytes_of(command);
  if (bytes != 0 && (is_null(command.to) || is_null(command.from)))
    fail(error_kind::invalid,
         "the {} of a {} of {} bytes is null. Check that its allocation succeeded.",
         is_null(command.to) ? "destination" : "source", name, bytes);
  if (command.to.accessor != nullptr && bytes_of(command.to.accessor) < bytes)
    fail(error_kind::invalid,
         "a copy's source has {} bytes, but its destination only {}. Give the source accessor a "
         "smaller range.",
         bytes, bytes_of(command.to.accessor));
}

device_work work_for(const abi::memory_command& command, std::byte* to_storage,
                     std::byte* from_storage) {
  const std::size_t bytes = bytes_of(command);
  switch (command.operation) {
    case operation::copy:
      return copy_work{region_of(command.to, to_storage, bytes),
                       region_of(command.from, from_storage, bytes)};
    case operation::fill:
      return fill_work{
          region_of(command.to, to_storage, bytes),
          {static_cast<const std::byte*>(command.from.pointer), command.element_bytes}};
    case operation::prefetch:
      return prefetch_work{command.to.pointer, command.to.pointer != nullptr ? bytes : 0};
    case operation::advise:       // no backend defines any advice
    case operation::update_host:  // planning its accessor for the host does the work
      break;
  }
  return {};
}

device_work work_for_rows(abi::memory_command first_row, const row_steps& steps) {
  const auto [narrowest, widest] = std::minmax(steps.to_pitch, steps.from_pitch);
  if (first_row.count > narrowest)
    fail(error_kind::invalid,
         "a two-dimensional copy or fill has a width of {}, but a pitch of {}. A pitch is the "
         "distance between the starts of rows, so it is at least the width.",
         first_row.count, narrowest);
  if (first_row.count == 0 || steps.rows == 0) return {};
  abi::memory_command whole = first_row;
  if (__builtin_mul_overflow(widest, steps.rows, &whole.count)) whole.count = SIZE_MAX;
  check_memory_command(whole);
  if (first_row.count == widest) return work_for(whole);

  device_work work = work_for(first_row);
  const auto repeat = [&](region& row, std::size_t pitch) {
    row.layout.rows = steps.rows;
    row.layout.row_pitch = pitch * first_row.element_bytes;
  };
  if (auto* copy = std::get_if<copy_work>(&work)) {
    repeat(copy->to, steps.to_pitch);
    repeat(copy->from, steps.from_pitch);
  } else {
    repeat(std::get<fill_work>(work).to, steps.to_pitch);
  }
  return work;
}

}  // namespace spoke::runtime
