#include "runtime/trace/trace_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/fork.hpp"
#include "support/settings.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime::trace {
namespace {

constexpr std::string_view opening = R"({"writer":"Spoke","displayTimeUnit":"ns","traceEvents":[)";
constexpr std::string_view closing = "\n]}\n";
constexpr std::size_t flush_bytes = std::size_t{1} << 16U;
constexpr std::uint64_t first_row = std::uint64_t{1} << 30U;  // above every thread's id

[[noreturn]] void refuse(const std::string& path, std::string_view reason) {
  fail(error_kind::invalid, "SPOKE_TRACE names '{}', which {}. Name another file.", path, reason);
}

[[noreturn]] void refuse_for_errno(const std::string& path) {
  refuse(path, fmt::format("cannot be written ({})", std::generic_category().message(errno)));
}

bool holds_at(const file_descriptor& file, off_t offset, std::string_view text) {
  return lseek(file.get(), offset, SEEK_SET) == offset && file.read(text.size()) == text;
}

// Each of `events` starts with a comma. The file is whole before and after, so that any number of
// processes can take turns.
void append(const std::string& path, std::string_view events) {
  const file_descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) refuse_for_errno(path);
  while (flock(file.get(), LOCK_EX) != 0 && errno == EINTR) continue;
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size < 0) refuse(path, "is not an ordinary file");
  const off_t place = size == 0 ? 0 : size - static_cast<off_t>(closing.size());
  if (size != 0 && (!holds_at(file, 0, opening) || !holds_at(file, place, closing)))
    refuse(path, "holds something other than a trace of Spoke's");

  std::string text(size == 0 ? opening : "");
  text += events.substr(size == 0 ? 1 : 0);
  text += closing;
  if (lseek(file.get(), place, SEEK_SET) == place && file.write(text)) return;
  const int cause = errno;
  if (ftruncate(file.get(), size) == 0 && size != 0 && lseek(file.get(), place, SEEK_SET) == place)
    file.write(closing);
  errno = cause;
  refuse_for_errno(path);
}

std::string name_event(const char* kind, std::uint64_t row, std::string_view name) {
  return fmt::format(
      ",\n"
      R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})",
      kind, getpid(), row, json_string(name));
}

std::string process_name() { return name_event("process_name", 0, program_invocation_short_name); }

class writer {
 public:
  explicit writer(const std::string& pattern) : pattern_(std::filesystem::absolute(pattern)) {
    append(path(), process_name());
  }

  void add(const std::string& event) {
    const std::lock_guard lock(mutex_);
    pending_ += event;
    if (pending_.size() >= flush_bytes) write_pending();
  }

  void flush() {
    const std::lock_guard lock(mutex_);
    write_pending();
  }

 private:
  std::string path() const {
    std::string text = pattern_;
    for (std::size_t at = text.find("%p"); at != std::string::npos; at = text.find("%p"))
      text.replace(at, 2, std::to_string(getpid()));
    return text;
  }

  void write_pending() {
    try {
      if (!pending_.empty()) append(path(), pending_);
    } catch (const error& problem) {
      if (!std::exchange(has_warned_, true))
        std::fprintf(stderr, "spoke: warning: %s\n", problem.what());
    }
    pending_.clear();
  }

  std::string pattern_;
  fork_safe_mutex mutex_;
  std::string pending_;
  bool has_warned_ = false;
  fork_hook in_child_{[this] { pending_.clear(); }};
};

std::atomic<writer*> the_writer = nullptr;

}  // namespace

void start() {
  [[maybe_unused]] static const bool has_started = [] {
    if (const std::optional<std::string> pattern = text_setting("SPOKE_TRACE")) {
      the_writer = new writer(*pattern);
      at_shutdown(shutdown_step::write_records, flush);
    }
    return true;
  }();
}

bool is_on() noexcept { return the_writer.load() != nullptr; }

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::uint64_t add_row(std::string_view name) {
  static std::atomic<std::uint64_t> next = first_row;
  const std::uint64_t row = next++;
  the_writer.load()->add(name_event("thread_name", row, name));
  return row;
}

void add(const event& finished) {
  const auto microseconds = [](std::uint64_t nanoseconds) {
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
  };
  the_writer.load()->add(fmt::format(
      ",\n"
      R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
      finished.category, json_string(finished.name), getpid(),
      finished.row != 0 ? finished.row : syscall(SYS_gettid), microseconds(finished.start),
      microseconds(std::max(finished.end, finished.start) - finished.start), finished.details));
}

void flush() {
  if (is_on()) the_writer.load()->flush();
}

}  // namespace spoke::runtime::trace
