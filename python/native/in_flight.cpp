#include "in_flight.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include <sycl/usm.hpp>

#include "waiting.hpp"

namespace spoke::python {
namespace {

// Asking a GPU whether a command has finished costs about as much as a launch.
constexpr std::size_t commands_between_checks = 64;
constexpr std::size_t bytes_between_checks = std::size_t{1} << 20;

// Below the runtime's own limit, at which it would wait without answering Ctrl-C.
constexpr std::size_t longest_backlog = 2048;

struct command {
  sycl::event event;
  std::vector<use> uses;
};

struct unused_memory {
  void* first;
  std::size_t bytes;
  sycl::context context;
};

struct registry {
  std::unordered_map<sycl::queue, std::deque<command>> backlogs;
  std::vector<unused_memory> unused;
  std::size_t commands_since_check = 0;
  std::size_t bytes_since_check = 0;
};

// Never destroyed: kernels that outlast the interpreter still need their arguments.
registry* current = new registry;

bool is_busy(const sycl::context& context) {
  return std::ranges::any_of(current->backlogs,
                             [&](const auto& each) { return each.first.get_context() == context; });
}

void free_now(void* memory, const sycl::context& context) noexcept {
  try {
    without_gil([&] { sycl::free(memory, context); });
  } catch (const sycl::exception&) {
    return;  // a child of fork cannot use its parent's driver, and the memory is the parent's
  }
}

// Letting go of an object runs any Python code, so the result is destroyed only after the loop.
std::pair<std::vector<command>, std::vector<sycl::queue>> take_finished() {
  std::vector<command> finished;
  std::vector<sycl::queue> idle;
  for (auto& [queue, backlog] : current->backlogs) {
    for (; !backlog.empty() && is_complete(backlog.front().event); backlog.pop_front())
      finished.push_back(std::move(backlog.front()));
    if (backlog.empty()) idle.push_back(queue);
  }
  for (const sycl::queue& queue : idle) current->backlogs.erase(queue);
  return {std::move(finished), std::move(idle)};
}

template <typename Predicate>
void wait_for_commands(Predicate is_wanted) {
  std::vector<sycl::event> events;
  for (const auto& [queue, backlog] : current->backlogs)
    for (const command& each : backlog)
      if (is_wanted(each)) events.push_back(each.event);
  for (; !events.empty(); events.pop_back()) wait_for(events.back());
  release_finished();
}

}  // namespace

void keep_until_done(const sycl::queue& queue, const sycl::event& event, std::vector<use> uses) {
  ++current->commands_since_check;
  for (const use& each : uses) current->bytes_since_check += each.bytes;
  current->backlogs[queue].push_back({event, std::move(uses)});
}

void make_room_in(const sycl::queue& queue) {
  if (current->commands_since_check < commands_between_checks &&
      current->bytes_since_check < bytes_between_checks)
    return;
  release_finished();
  const auto found = current->backlogs.find(queue);
  if (found == current->backlogs.end() || found->second.size() < longest_backlog) return;
  wait_for(sycl::event(found->second[longest_backlog / 2].event));
  release_finished();
}

void release_finished() {
  current->commands_since_check = current->bytes_since_check = 0;
  if (!current->backlogs.empty()) take_finished();
  for (const unused_memory& each : std::exchange(current->unused, {}))
    free_when_idle(each.first, each.bytes, each.context);
}

void wait_for_users(std::uintptr_t first, std::size_t bytes) {
  wait_for_commands([&](const command& each) {
    return std::ranges::any_of(each.uses, [&](const use& used) {
      return used.first < first + bytes && first < used.first + used.bytes;
    });
  });
}

void wait_for_all() {
  wait_for_commands([](const command&) { return true; });
}

void free_when_idle(void* memory, std::size_t bytes, const sycl::context& context) noexcept {
  if (is_busy(context))
    current->unused.push_back({memory, bytes, context});
  else
    free_now(memory, context);
}

std::size_t bytes_awaiting_free() {
  std::size_t total = 0;
  for (const unused_memory& each : current->unused) total += each.bytes;
  return total;
}

void forget_all() { current = new registry; }

}  // namespace spoke::python
