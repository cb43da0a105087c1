// Applies random commands to parts of two buffers, and the same in order to two vectors.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include "api/support.hpp"

namespace test {

template <bool HasKernels>
class random_program {
 public:
  using ints = std::vector<int>;

  random_program(unsigned seed, std::vector<sycl::queue> queues)
      : random_(seed), queues_(std::move(queues)) {}

  void run() {
    for (ints& values : want_) std::iota(values.begin(), values.end(), 0);
    std::array<ints, 2> data = want_;
    {
      std::array buffers{sycl::buffer(data[0]), sycl::buffer(data[1])};
      for (int step = 0; step < 60; ++step) {
        const std::size_t side = below(2);
        const std::size_t count = 1 + below(size);
        apply(pick(buffers[side], want_[side], count),
              pick(buffers[1 - side], want_[1 - side], count), count, step);
      }
    }
    EXPECT_EQ(data, want_);
  }

 private:
  static constexpr std::size_t size = 12;

  struct part {
    sycl::buffer<int> window;
    std::size_t offset;  // in the window
    int* want;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  part pick(sycl::buffer<int>& whole, ints& want, std::size_t count) {
    const std::size_t first = below(size - count + 1);
    if (below(2) == 0) return {whole, first, &want[first]};
    const std::size_t offset = first % 4;  // a sub-buffer starts at a multiple of 16 bytes
    return {sycl::buffer<int>(whole, first - offset, offset + count), offset, &want[first]};
  }

  void apply(part to, part from, std::size_t count, int value) {
    sycl::queue& queue = queues_[below(queues_.size())];
    const sycl::accessor source(from.window, count, from.offset, sycl::read_only);
    const sycl::accessor fresh(to.window, count, to.offset, sycl::write_only, sycl::no_init);
    switch (below(HasKernels ? 8 : 5)) {
      case 0:
        queue.fill(fresh, value);
        std::fill_n(to.want, count, value);
        break;
      case 1:
      case 2:
        queue.copy(source, fresh);
        std::copy_n(from.want, count, to.want);
        break;
      default:
        queue.submit([&](sycl::handler& commands) {
          commands.require(source);
          const sycl::accessor sums(to.window, commands, count, to.offset);
          if constexpr (HasKernels)
            if (below(4) != 0)
              return commands.parallel_for(count, [=](sycl::id<1> i) { sums[i] ^= source[i] + 1; });
          commands.host_task([=] {
            for (std::size_t i = 0; i < count; ++i) sums[i] ^= source[i] + 1;
          });
        });
        for (std::size_t i = 0; i < count; ++i) to.want[i] ^= from.want[i] + 1;
        break;
      case 4:
        const sycl::host_accessor seen(to.window, count, to.offset);
        EXPECT_TRUE(std::equal(seen.begin(), seen.end(), to.want));
        seen[0] = to.want[0] = -value;
    }
  }

  std::mt19937 random_;
  std::vector<sycl::queue> queues_;
  std::array<ints, 2> want_{ints(size), ints(size)};
};

}  // namespace test
