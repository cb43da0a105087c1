// A stream's copies and fills. Memory that its device cannot reach is left to the one that has it.
#include <algorithm>
#include <bit>

#include "backends/level_zero/stream.hpp"
#include "support/fill_pattern.hpp"

namespace spoke::level_zero {
namespace {

constexpr std::size_t max_staging_bytes = std::size_t{16} << 20U;

}  // namespace

// Calls `enqueue` with a stream on `carrier`, whose work then counts as this one's next.
template <typename Enqueue>
stream::ticket stream::carry_out_on(device& carrier, const Enqueue& enqueue) {
  if (&carrier == &native_->place) return enqueue(*this);
  auto found = std::ranges::find_if(helpers_, [&](const auto& each) {
    return &static_cast<stream&>(*each).native_->place == &carrier;
  });
  if (found == helpers_.end()) found = helpers_.insert(found, context_.create_stream(carrier));
  auto& helper = static_cast<stream&>(**found);
  helper.follow(*this, issued_);
  return follow(helper, enqueue(helper));
}

stream::ticket stream::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return issued_;
  device& writer = context_.carrier_for(to, native_->place);
  device& reader = context_.carrier_for(from, native_->place);
  const auto directly = [&](stream& carrier) { return carrier.copy_here(to, from, bytes); };
  if (&writer == &reader || &context_.carrier_for(from, writer) == &writer)
    return carry_out_on(writer, directly);
  if (&context_.carrier_for(to, reader) == &reader) return carry_out_on(reader, directly);
  return copy_through_host(to, writer, from, reader, bytes);
}

stream::ticket stream::copy_here(void* to, const void* from, std::size_t bytes,
                                 std::shared_ptr<void> lent) {
  return append(
      [&](auto list) {
        check(ze.CommandListAppendMemoryCopy(list, to, from, bytes, nullptr, 0, nullptr),
              "copy memory");
      },
      {0, {}, std::move(lent)});
}

stream::ticket stream::copy_through_host(void* to, device& writer, const void* from, device& reader,
                                         std::size_t bytes) {
  const std::size_t step = std::min(bytes, max_staging_bytes);
  const std::shared_ptr<void> staging = allocate_host(context_.handle(), step);
  if (!staging)
    throw describe(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, error_kind::runtime, "copy between devices");
  ticket last = 0;
  for (std::size_t done = 0; done < bytes; done += step) {
    const std::size_t size = std::min(step, bytes - done);
    carry_out_on(reader, [&](stream& carrier) {
      return carrier.copy_here(staging.get(), static_cast<const std::byte*>(from) + done, size,
                               staging);
    });
    last = carry_out_on(writer, [&](stream& carrier) {
      return carrier.copy_here(static_cast<std::byte*>(to) + done, staging.get(), size, staging);
    });
  }
  return last;
}

stream::ticket stream::fill(void* to, std::span<const std::byte> pattern, std::size_t count) {
  if (pattern.size() * count == 0) return issued_;
  return carry_out_on(context_.carrier_for(to, native_->place),
                      [&](stream& carrier) { return carrier.fill_here(to, pattern, count); });
}

stream::ticket stream::fill_here(void* to, std::span<const std::byte> pattern, std::size_t count) {
  const std::size_t bytes = pattern.size() * count;
  const std::span<const std::byte> period = shortest_period(pattern);
  if (std::has_single_bit(period.size()) &&
      period.size() <= native_->place.facts().max_pattern_bytes &&
      to_number(to) % period.size() == 0)
    return append([&](auto list) {
      check(ze.CommandListAppendMemoryFill(list, to, period.data(), period.size(), bytes, nullptr,
                                           0, nullptr),
            "fill memory");
    });

  ticket last = 0;
  fill_by_doubling(static_cast<std::byte*>(to), period, bytes,
                   [&](void* part, const std::byte* from, std::size_t size, bool is_seed) {
                     if (!is_seed) return void(last = copy_here(part, from, size));
                     const auto seed = std::make_shared<std::vector<std::byte>>(from, from + size);
                     last = copy_here(part, seed->data(), size, seed);
                   });
  return last;
}

// Only shared memory moves.
stream::ticket stream::prefetch(const void* memory, std::size_t bytes) {
  const std::optional<backend::foreign_allocation> found = context_.find_allocation(memory);
  if (!found || found->kind != backend::memory_kind::shared ||
      &context_.carrier_for(memory, native_->place) != &native_->place)
    return issued_;
  return append([&](auto list) { ze.CommandListAppendMemoryPrefetch(list, memory, bytes); });
}

}  // namespace spoke::level_zero
