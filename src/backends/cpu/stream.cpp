#include "backends/cpu/stream.hpp"

#include <cstring>
#include <new>
#include <utility>

#include "backends/cpu/commands.hpp"
#include "backends/cpu/threads.hpp"
#include "backends/cpu/timeline.hpp"

namespace spoke::cpu {
namespace {

using backend::ticket;

class timestamp final : public backend::timestamp {
 public:
  timestamp(milestone taken, std::shared_ptr<std::uint64_t> nanoseconds)
      : taken_(std::move(taken)), nanoseconds_(std::move(nanoseconds)) {}

  std::uint64_t nanoseconds() override {
    taken_.line->wait(taken_.position);
    return *nanoseconds_;
  }

 private:
  milestone taken_;
  std::shared_ptr<std::uint64_t> nanoseconds_;
};

class stream final : public backend::stream, public backend::row_transfers {
 public:
  explicit stream(pool& threads)
      : line_(std::make_shared<timeline>(threads)),
        threads_(threads.threads()),
        is_confined_(threads.is_confined()) {}
  ~stream() override { line_->wait(line_->last_submitted()); }

  ticket run(const backend::launch& work) override {
    return submit(kernel_command(work, threads_), work.closure,
                  static_cast<const kernel*>(work.code)->closure_alignment());
  }

  ticket copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return line_->last_submitted();
    return submit(copy_command(to, from, bytes, threads_));
  }

  ticket fill(void* to, payload pattern, std::size_t count) override {
    if (count == 0 || pattern.empty()) return line_->last_submitted();
    return submit(fill_command(to, pattern, count, threads_), pattern);
  }

  std::optional<ticket> copy_rows(void* to, const void* from,
                                  const backend::row_shape& shape) override {
    return submit(copy_rows_command(to, from, shape, threads_));
  }

  std::optional<ticket> fill_rows(void* to, payload pattern,
                                  const backend::row_shape& shape) override {
    return submit(fill_rows_command(to, pattern, shape, threads_), pattern);
  }

  // The memory is already where the device works.
  ticket prefetch(const void*, std::size_t) override { return line_->last_submitted(); }

  ticket follow(backend::stream& other, ticket position) override {
    const std::shared_ptr<timeline>& leader = static_cast<stream&>(other).line_;
    if (leader == line_ || leader->reached(position)) return line_->last_submitted();
    return submit(follow_command({leader, position}));
  }

  std::unique_ptr<backend::timestamp> stamp() override {
    const auto nanoseconds = std::make_shared<std::uint64_t>();
    const milestone taken{line_, submit(stamp_command(nanoseconds))};
    return std::make_unique<timestamp>(taken, nanoseconds);
  }

  bool reached(ticket position) override { return line_->reached(position); }
  void wait(ticket position) override { line_->wait(position); }
  std::vector<error> take_errors() override { return line_->take_errors(); }

 private:
  template <typename Command>
  ticket submit(Command work, payload data = {}, std::size_t alignment = 1) {
    const bool is_aligned = (reinterpret_cast<std::uintptr_t>(data.data()) & (alignment - 1)) == 0;
    if (work.is_short() && is_aligned && !is_confined_ && line_->is_idle() &&
        stack_has_room_for_kernels())
      return line_->run_while_idle(work);

    std::size_t room = data.size() + alignment - 1;
    std::byte* const record = line_->reserve(sizeof(Command) + room);
    if constexpr (requires { work.move_payload(record); }) {
      void* copy = record + sizeof(Command);
      std::align(alignment, data.size(), copy, room);
      if (!data.empty()) std::memcpy(copy, data.data(), data.size());
      work.move_payload(static_cast<std::byte*>(copy));
    }
    new (record) Command(std::move(work));
    return line_->commit();
  }

  std::shared_ptr<timeline> line_;
  std::uint32_t threads_;
  bool is_confined_;
};

}  // namespace

std::unique_ptr<backend::stream> make_stream(pool& threads) {
  return std::make_unique<stream>(threads);
}

}  // namespace spoke::cpu
