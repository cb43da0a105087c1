#include "runtime/trace/stream_trace.hpp"

#include <atomic>
#include <set>

#include "support/fork.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

// Asking a driver how far it is costs time, so it is done once for this many commands.
constexpr std::size_t collection_batch = 64;

struct registry {
  std::mutex mutex;
  std::set<stream_trace*> traces;
  fork_hook in_child{[this] {
    std::construct_at(&mutex);
    for (stream_trace* each : traces) each->forget_after_fork();
  }};
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

template <bool FromDrivers>
void collect_at_exit() {
  const std::lock_guard lock(the_registry().mutex);
  for (stream_trace* each : the_registry().traces)
    if (each->needs_driver() == FromDrivers) each->collect_all();
  trace::flush();
}

struct describer {
  static trace::event transfer(const char* name, std::size_t bytes) {
    return {"copy", name, 0, 0, fmt::format(R"("bytes":{})", bytes)};
  }
  static std::string list(const extent& size) {
    return fmt::format("[{},{},{}]", size[2], size[1], size[0]);
  }

  trace::event operator()(const backend::launch& work) const {
    return {"kernel", work.code->label.empty() ? "native kernel" : work.code->label, 0, 0,
            fmt::format(R"("global":{},"local":{},"local_bytes":{})", list(work.global_size),
                        list(work.local_size), work.local_memory_bytes)};
  }
  trace::event operator()(const indirect_launch& launch) const { return (*this)(launch.work); }
  trace::event operator()(const copy_work& work) const {
    return transfer("copy", work.from.layout.bytes());
  }
  trace::event operator()(const opaque_copy_work& work) const {
    return transfer("copy", work.bytes);
  }
  trace::event operator()(const fill_work& work) const {
    return transfer("fill", work.to.layout.bytes());
  }
  trace::event operator()(const prefetch_work& work) const {
    return transfer("prefetch", work.bytes);
  }
  trace::event operator()(const auto&) const { return {"command", "command", 0, 0}; }
};

}  // namespace

std::unique_ptr<stream_trace> stream_trace::create(const backend::device& device) {
  trace::start();
  return trace::is_on() ? std::make_unique<stream_trace>(device) : nullptr;
}

stream_trace::stream_trace(const backend::device& device)
    : device_(device), needs_driver_(device.target().format != code_format::cpu_shared_object) {
  if (needs_driver_)
    at_shutdown(shutdown_step::release_contexts, collect_at_exit<true>);
  else
    at_shutdown(shutdown_step::write_records, collect_at_exit<false>);
  const fork_delay delay;
  const std::lock_guard lock(the_registry().mutex);
  the_registry().traces.insert(this);
}

stream_trace::~stream_trace() {
  collect_all();
  trace::flush();
  const fork_delay delay;
  const std::lock_guard lock(the_registry().mutex);
  the_registry().traces.erase(this);
}

void stream_trace::enqueue(backend::stream& stream, const device_work& work,
                           backend::ticket& last) {
  if (std::holds_alternative<std::monostate>(work)) return;
  const std::uint64_t submitted = host_nanoseconds();
  const backend::ticket before = last;
  unfinished added{std::visit(describer(), work), 0, stream.stamp(), nullptr};
  runtime::enqueue(stream, work, last);
  if (last == before) return;
  added.position = last;
  added.end = stream.stamp();
  trace::add({"submission", "submit " + added.event.name, submitted});

  const std::lock_guard lock(mutex_);
  if (row_ == 0) row_ = trace::add_row("queue on " + device_.info().name);
  added.event.row = row_;
  unfinished_.push_back(std::move(added));
  // A command's last stamp has been passed once the next command has.
  if (unfinished_.size() % collection_batch == 0)
    while (unfinished_.size() > 1 && stream.reached(unfinished_[1].position)) collect_oldest();
}

void stream_trace::collect_all() {
  const std::lock_guard lock(mutex_);
  while (!unfinished_.empty()) collect_oldest();
}

void stream_trace::collect_oldest() {
  unfinished oldest = std::move(unfinished_.front());
  unfinished_.pop_front();
  try {
    oldest.event.start = oldest.start->nanoseconds();
    oldest.event.end = oldest.end->nanoseconds();
  } catch (const error&) {
    return;  // the device has failed, which its queue reports
  }
  trace::add(oldest.event);
}

// The stamps are the parent's, and may belong to a driver that the child cannot call.
void stream_trace::forget_after_fork() {
  std::construct_at(&mutex_);
  std::construct_at(&unfinished_);
  row_ = 0;
}

}  // namespace spoke::runtime
