#include "backends/cuda/staging.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <system_error>
#include <thread>

namespace spoke::cuda {
namespace {

constexpr std::size_t tray_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_threads = 6;

std::size_t usable_threads() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return max_threads;  // too many to list
  return std::min<std::size_t>(CPU_COUNT(&allowed), max_threads);
}

}  // namespace

// Threads take its pieces in turn.
struct stager::transfer {
  void carry(tray_pair& trays) noexcept {
    const context_scope scope(owner);
    std::array<std::span<std::byte>, 2> arriving;  // where each tray's contents belong on the host
    for (std::size_t turn = 0, idle_turns = 0; idle_turns < trays.size(); turn ^= 1U) {
      const tray& own = trays[turn];
      note(driver.wait_for_event(own.moved.get()));
      if (!arriving[turn].empty() && failure == status::success)
        std::memcpy(arriving[turn].data(), own.memory.get(), arriving[turn].size());
      arriving[turn] = {};

      const std::size_t first = taken.fetch_add(tray_bytes);
      if (first >= bytes || failure != status::success) {
        ++idle_turns;
        continue;
      }
      const std::size_t size = std::min(tray_bytes, bytes - first);
      if (is_to_host) {
        arriving[turn] = {to + first, size};
        enqueue(own, own.memory.get(), from + first, size);
      } else {
        enqueue(own, to + first, std::memcpy(own.memory.get(), from + first, size), size);
      }
    }
  }

  void enqueue(const tray& used, void* target, const void* source, std::size_t size) {
    const std::scoped_lock lock(enqueueing);
    note(driver.copy(target, source, size, stream));
    note(driver.record_event(used.moved.get(), stream));
  }

  void note(status result) {
    if (result != status::success) failure = result;
  }

  context_handle owner;
  stream_handle stream;
  std::byte* to;
  const std::byte* from;
  std::size_t bytes;
  bool is_to_host;
  std::atomic<std::size_t> taken = 0;
  std::atomic<status> failure = status::success;
  std::mutex enqueueing{};
};

bool stager::provide_trays(context_handle owner) {
  for (const std::size_t wanted = usable_threads(); wanted > 1 && trays_.size() < wanted;) {
    tray_pair made;
    for (tray& each : made) {
      void* memory = nullptr;
      if (driver.allocate_host(&memory, tray_bytes, 0) != status::success) return trays_.size() > 1;
      each.memory = unique_host_memory(memory, {owner});
      each.moved = create_event(owner, event_without_timing);
    }
    trays_.push_back(std::move(made));
  }
  return trays_.size() > 1;
}

bool stager::copy(stream_handle stream, void* to, const void* from, std::size_t bytes) {
  if (bytes < min_bytes) return false;
  const unsigned target = memory_type_of(to), source = memory_type_of(from);
  const bool is_to_host = target == 0 && source == device_memory_type;
  if (!is_to_host && !(source == 0 && target == device_memory_type)) return false;

  // Earlier work may still write to the host's side. Its failure is for the stream to report.
  context_handle owner = nullptr;
  if (driver.wait_for_stream(stream) != status::success ||
      driver.get_current_context(&owner) != status::success)
    return false;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !provide_trays(owner)) return false;

  transfer work{owner, stream,    static_cast<std::byte*>(to), static_cast<const std::byte*>(from),
                bytes, is_to_host};
  {
    std::vector<std::jthread> helpers;
    try {
      for (tray_pair& pair : std::span(trays_).subspan(1))
        helpers.emplace_back([&] { work.carry(pair); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
    }
    work.carry(trays_.front());
  }
  check_work(work.failure, "copy memory between the host and the GPU");
  return true;
}

}  // namespace spoke::cuda
