// A stream's two-dimensional copies and fills.
#include <bit>
#include <cstring>

#include "backends/cuda/stream.hpp"
#include "support/fill_pattern.hpp"

namespace spoke::cuda {
namespace {

pitched_memory describe_rows(const void* first, std::size_t pitch) {
  if (memory_type_of(first) == 0)
    return {.type = host_memory_type, .on_host = first, .pitch = pitch};
  return {.type = unified_memory_type, .address = first, .pitch = pitch};
}

}  // namespace

// The driver refuses some pitches, and its documentation does not say which.
std::optional<stream::ticket> stream::ticket_for_rows(status result) {
  if (result == status::invalid_value) return std::nullopt;
  check_work(result, "copy or fill rows of memory on the GPU");
  return next_ticket();
}

std::optional<stream::ticket> stream::copy_rows(void* to, const void* from,
                                                const backend::row_shape& shape) {
  const context_scope scope(native_->context());
  const pitched_copy rows{describe_rows(from, shape.from_pitch), describe_rows(to, shape.to_pitch),
                          shape.row_bytes, shape.rows};
  return ticket_for_rows(driver.copy_rows(&rows, native_->stream()));
}

std::optional<stream::ticket> stream::fill_rows(void* to, std::span<const std::byte> pattern,
                                                const backend::row_shape& shape) {
  const std::span<const std::byte> period = shortest_period(pattern);
  const std::size_t size = period.size();
  if (size > 4 || !std::has_single_bit(size) || (to_handle(to) | shape.to_pitch) % size != 0)
    return std::nullopt;
  const context_scope scope(native_->context());
  const auto set = [&](auto* function, auto value) {
    std::memcpy(&value, period.data(), sizeof value);
    return ticket_for_rows(function(to, shape.to_pitch, value, shape.row_bytes / sizeof value,
                                    shape.rows, native_->stream()));
  };
  if (size == 1) return set(driver.set_rows_8, std::uint8_t{});
  if (size == 2) return set(driver.set_rows_16, std::uint16_t{});
  return set(driver.set_rows_32, std::uint32_t{});
}

}  // namespace spoke::cuda
