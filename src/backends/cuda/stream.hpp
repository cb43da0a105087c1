// A CUDA stream. A ticket is only a count: the driver is asked about it when somebody wants to
// know.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/interop.hpp"
#include "backend/row_transfers.hpp"
#include "backends/cuda/stream_resources.hpp"

namespace spoke::cuda {

class stream final : public backend::stream,
                     public backend::stream_interop,
                     public backend::row_transfers {
 public:
  using ticket = backend::ticket;

  explicit stream(device_resources& shared) : shared_(shared), native_(shared.borrow()) {
    native_->use_own_stream();
  }
  stream(device_resources& shared, stream_handle borrowed)
      : shared_(shared), native_(shared.borrow()) {
    native_->use_stream_of_user(borrowed);
  }
  ~stream() override;

  ticket run(const backend::launch& work) override;
  ticket copy(void* to, const void* from, std::size_t bytes) override;
  ticket fill(void* to, std::span<const std::byte> pattern, std::size_t count) override;
  ticket prefetch(const void* memory, std::size_t bytes) override;
  ticket follow(backend::stream& other, ticket position) override;
  std::unique_ptr<backend::timestamp> stamp() override;
  bool reached(ticket position) override;
  void wait(ticket position) override;
  std::vector<error> take_errors() override;

  // In rows.cpp.
  std::optional<ticket> copy_rows(void* to, const void* from,
                                  const backend::row_shape& shape) override;
  std::optional<ticket> fill_rows(void* to, std::span<const std::byte> pattern,
                                  const backend::row_shape& shape) override;

  // In interop.cpp.
  backend::queue_handle share() override;
  ticket cover_foreign_work() override { return next_ticket(); }
  std::unique_ptr<backend::native_event> record(
      std::unique_ptr<backend::native_event> finished) override;
  ticket follow_event(backend::native_event& earlier) override;
  void run_host_task(const std::function<void()>& task) override;

 private:
  ticket next_ticket();
  std::optional<ticket> ticket_for_rows(status result);

  // Notes that the commands up to `position` have finished with `result`. Needs `mutex_`.
  void finish(ticket position, status result);

  device_resources& shared_;
  std::unique_ptr<stream_resources> native_;
  std::shared_ptr<const clock_anchor> anchor_;
  std::atomic<ticket> issued_ = 0;
  std::atomic<ticket> finished_ = 0;

  std::mutex mutex_;   // for what follows, and for the events of `native_`
  ticket marked_ = 0;  // where the marker event was last recorded
  std::vector<error> errors_;
};

}  // namespace spoke::cuda
