// What a stream can do. A command's payload, its closure or pattern, outlives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backend/row_transfers.hpp"
#include "backend/stream.hpp"
#include "backends/cpu/job.hpp"
#include "backends/cpu/kernel.hpp"
#include "backends/cpu/timeline.hpp"
#include "support/cpu_entry.hpp"

namespace spoke::cpu {

using payload = std::span<const std::byte>;

class kernel_command final : public command, task {
 public:
  kernel_command(const backend::launch& work, std::uint32_t threads);
  void execute(timeline& line) override;
  bool is_short() const { return plan_.is_short; }
  void move_payload(const std::byte* copy) { closure_ = copy; }

 private:
  void run(std::uint64_t first, std::uint64_t last) noexcept override;

  const kernel* code_;
  const std::atomic<backend::kernel*>* successor_;
  const std::byte* closure_;
  cpu_frame frame_;
  division plan_;
  std::size_t local_bytes_;
  std::size_t workspace_bytes_;
  std::size_t scratch_bytes_;
};

// A copy or a fill. Its constructor makes the plan.
class transfer_command : public command, task {
 public:
  void execute(timeline& line) override { line.run(*this, plan_); }
  bool is_short() const { return plan_.is_short; }

 protected:
  division plan_;
};

class copy_command final : public transfer_command {
 public:
  copy_command(void* to, const void* from, std::size_t bytes, std::uint32_t threads);

 private:
  void run(std::uint64_t first, std::uint64_t last) noexcept override;

  std::byte* to_;
  const std::byte* from_;
};

class fill_command final : public transfer_command {
 public:
  fill_command(void* to, payload pattern, std::size_t count, std::uint32_t threads);
  void move_payload(const std::byte* copy) { pattern_ = {copy, pattern_.size()}; }

 private:
  void run(std::uint64_t first, std::uint64_t last) noexcept override;

  std::byte* to_;
  payload pattern_;
};

class copy_rows_command final : public transfer_command {
 public:
  copy_rows_command(void* to, const void* from, const backend::row_shape& shape,
                    std::uint32_t threads);

 private:
  void run(std::uint64_t first, std::uint64_t last) noexcept override;

  std::byte* to_;
  const std::byte* from_;
  backend::row_shape shape_;
};

class fill_rows_command final : public transfer_command {
 public:
  fill_rows_command(void* to, payload pattern, const backend::row_shape& shape,
                    std::uint32_t threads);
  void move_payload(const std::byte* copy) { pattern_ = {copy, pattern_.size()}; }

 private:
  void run(std::uint64_t first, std::uint64_t last) noexcept override;

  std::byte* to_;
  payload pattern_;
  backend::row_shape shape_;
};

class follow_command final : public command {
 public:
  explicit follow_command(milestone leader) : leader_(std::move(leader)) {}
  void execute(timeline&) override {}
  const milestone* prerequisite() const override { return &leader_; }
  static bool is_short() { return false; }

 private:
  milestone leader_;
};

class stamp_command final : public command {
 public:
  explicit stamp_command(std::shared_ptr<std::uint64_t> nanoseconds)
      : nanoseconds_(std::move(nanoseconds)) {}
  void execute(timeline&) override;
  static bool is_short() { return true; }

 private:
  std::shared_ptr<std::uint64_t> nanoseconds_;
};

}  // namespace spoke::cpu
