#include "runtime/stream_logs.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include <sycl/detail/handle.hpp>

#include "runtime/errors.hpp"
#include "runtime/stream_text.hpp"

namespace spoke::runtime {
namespace {

using abi::stream_record;
using backend::memory_kind;

constexpr std::size_t max_reserve = std::size_t{1} << 16;

abi::stream_log empty_log(const output_stream& stream, const backend::device_info& device) {
  const auto capacity = std::min<std::size_t>(
      {stream.total_bytes, device.max_allocation_bytes / 4 / sizeof(stream_record), 1U << 30});
  const std::size_t reserve = std::min(capacity, max_reserve);
  const std::size_t favoured = std::max(reserve / std::max(stream.item_bytes, 1UL), 1UL);
  return {.capacity = static_cast<std::uint32_t>(capacity),
          .capacity_with_reserve = static_cast<std::uint32_t>(capacity + reserve),
          .last_favoured_statement = static_cast<std::uint32_t>(favoured)};
}

// With the spare record after the reserve, to which kernels write what has no place.
std::size_t bytes_of(const abi::stream_log& log) {
  return sizeof(log) + (log.capacity_with_reserve + 1UL) * sizeof(stream_record);
}

}  // namespace

stream_logs::~stream_logs() {
  for (const log& each : logs_)
    lane_->owner().native().release(&lane_->device().native, memory_kind::device, each.on_device,
                                    bytes_of(each.empty));
}

void stream_logs::attach(std::byte* slot) {
  abi::accessor_slot fields;
  std::memcpy(&fields, slot, sizeof(fields));
  fields.data = log_of(as<output_stream>(fields.state)).on_device;
  std::memcpy(slot, &fields, sizeof(fields));
}

const stream_logs::log& stream_logs::log_of(output_stream& stream) {
  for (const log& each : logs_)
    if (each.stream.get() == &stream) return each;
  if (logs_.size() == abi::max_streams_in_kernel)
    fail(error_kind::kernel_argument,
         "a kernel can capture {} sycl::stream objects at most. Copy one to share it.",
         abi::max_streams_in_kernel);

  abi::stream_log empty = empty_log(stream, lane_->device().info);
  empty.state_index = static_cast<std::uint32_t>(logs_.size());
  logs_.reserve(logs_.size() + 1);
  void* memory = lane_->owner().native().allocate(&lane_->device().native, memory_kind::device,
                                                  bytes_of(empty), minimum_alignment);
  if (memory == nullptr)
    fail(error_kind::memory_allocation,
         "'{}' has no room for a sycl::stream of {} bytes, which takes {} there. Use a smaller "
         "total buffer size.",
         lane_->device().info.name, stream.total_bytes, bytes_of(empty));
  return logs_.emplace_back(ref(&stream), empty, static_cast<abi::stream_log*>(memory));
}

user_function stream_logs::run_and_print(const device_work& kernel) {
  device_work work = kernel;
  std::vector<std::byte> closure;
  if (const auto* bytes = borrowed_bytes(work)) closure.assign(bytes->begin(), bytes->end());
  auto task = [self = ref(this), work, closure = std::move(closure)](const void*) mutable {
    at_boundary([&] {
      if (auto* bytes = borrowed_bytes(work)) *bytes = closure;
      for (const log& each : self->logs_) self->clear(each);
      self->lane_->wait(self->lane_->issue_directly(work, {}));
      for (const log& each : self->logs_) self->print(each);
    });
  };
  return user_function(sycl::detail::make_callback(std::move(task)));
}

void stream_logs::clear(const log& which) {
  transfer(which.on_device, &which.empty, sizeof(which.empty));
}

void stream_logs::print(const log& which) {
  abi::stream_log found;
  transfer(&found, which.on_device, sizeof(found));
  // The reserve is used only once the rest is full.
  std::vector<stream_record> records(
      std::min(std::min(found.reserved, found.capacity) + found.reserved_in_reserve,
               which.empty.capacity_with_reserve));
  transfer(records.data(), which.on_device + 1, records.size() * sizeof(stream_record));
  const std::string text = text_of(records, which.stream->total_bytes);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void stream_logs::transfer(void* to, const void* from, std::size_t bytes) {
  const byte_layout layout{.row_bytes = bytes};
  const copy_work copy{{static_cast<std::byte*>(to), layout},
                       {static_cast<std::byte*>(const_cast<void*>(from)), layout}};
  lane_->wait(lane_->issue_directly(copy, {}));
}

}  // namespace spoke::runtime

namespace spoke::abi {

accessor_slot create_stream(std::size_t total_bytes, std::size_t item_bytes,
                            const properties& values) {
  return {nullptr, new runtime::output_stream(total_bytes, item_bytes, values)};
}

}  // namespace spoke::abi
