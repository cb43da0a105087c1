// Work that several threads share.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "backends/cpu/waiting.hpp"

namespace spoke::cpu {

// How to divide the units [0, units) among threads.
struct division {
  std::uint64_t units = 1;
  std::uint64_t grain = 1;  // every cut is at a multiple of this
  std::uint32_t parts = 1;
  bool is_short = false;  // over sooner than another thread could take it
};

// `unit_cost` is in instructions, and 0 if unknown. `alignment` is a power of two.
division divide(std::uint64_t units, std::uint64_t unit_cost, std::uint64_t alignment,
                std::uint32_t threads);

class task {
 public:
  virtual void run(std::uint64_t first, std::uint64_t last) noexcept = 0;

 protected:
  ~task() = default;
};

// A task in progress. Its parts are contiguous and depend on the division alone, so a thread that
// starts with the same part each time finds its data in its own cache and memory node.
class job {
 public:
  // No other thread is using the job.
  void start(task& work, const division& plan, std::uint64_t sequence);

  // Runs the next piece of a part. False if none is left.
  bool run_piece(std::uint32_t part);

  std::uint32_t parts() const { return plan_.parts; }
  std::uint64_t sequence() const { return sequence_; }

 private:
  struct alignas(sharing_distance) remainder {  // in grains
    std::atomic<std::uint64_t> next = 0;
    std::uint64_t end = 0;
  };

  task* work_ = nullptr;
  division plan_;
  std::uint64_t sequence_ = 0;
  std::uint64_t grains_ = 0;
  std::uint64_t smallest_piece_ = 1;
  std::vector<remainder> remainders_;
};

}  // namespace spoke::cpu
