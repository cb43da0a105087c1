// What a program may do without end. Each runs `count` more steps, and has finished on return.
#pragma once

#include <malloc.h>

#include <cstddef>
#include <vector>

#include <sycl/sycl.hpp>

namespace long_runs {

inline std::size_t heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

class workloads {
 public:
  struct workload {
    const char* name;
    std::size_t full_count;
    void (workloads::*step)();
  };

  static std::vector<workload> all() {
    return {{"kernels, never waited for", 10'000'000, &workloads::kernel},
            {"kernels, chained by events", 10'000'000, &workloads::chained_kernel},
            {"kernels, chained across two queues", 10'000'000, &workloads::kernel_on_either_queue},
            {"kernels that write a buffer", 10'000'000, &workloads::buffer_writer},
            {"kernels that read a buffer", 10'000'000, &workloads::buffer_reader},
            {"host tasks, chained", 1'000'000, &workloads::chained_host_task},
            {"queues", 1'000'000, &workloads::new_queue},
            {"buffers", 1'000'000, &workloads::new_buffer},
            {"allocations", 1'000'000, &workloads::new_allocation}};
  }

  explicit workloads(const sycl::device& device) : queue_(device), second_(device) {
    queue_.fill(total_.cell, std::size_t{0}, 1).wait();
    queue_.fill(sycl::accessor(one_), std::size_t{1}).wait();
  }
  workloads(const workloads&) = delete;
  ~workloads() { sycl::free(total_.cell, queue_); }

  // False unless each step has taken effect once. `in_flight` is called before the final wait.
  template <typename Function>
  bool run(const workload& what, std::size_t count, Function in_flight) {
    for (std::size_t done = 0; done < count; ++done) (this->*what.step)();
    in_flight();
    second_.wait_and_throw();
    queue_.wait_and_throw();
    std::size_t total = 0;
    queue_.copy(total_.cell, &total, 1).wait();
    steps_ += count;
    return total + on_host_ == steps_;
  }

 private:
  struct counter {
    void operator()(std::size_t amount = 1) const {
      sycl::atomic_ref<std::size_t, sycl::memory_order::relaxed, sycl::memory_scope::device>(*cell)
          .fetch_add(amount);
    }
    std::size_t* cell;
  };

  void kernel() { queue_.single_task(total_); }
  void chained_kernel() { last_ = queue_.single_task(last_, total_); }

  void kernel_on_either_queue() {
    std::swap(queue_, second_);
    chained_kernel();
  }

  template <typename Mode>
  void count_with(sycl::buffer<std::size_t>& amount, Mode mode) {
    queue_.submit([&](sycl::handler& commands) {
      const sycl::accessor value(amount, commands, mode);
      commands.single_task([=, add = total_] { add(value[0]); });
    });
  }
  void buffer_writer() { count_with(one_, sycl::read_write); }
  void buffer_reader() { count_with(one_, sycl::read_only); }

  void chained_host_task() {
    last_ = queue_.submit([&](sycl::handler& commands) {
      commands.depends_on(last_);
      commands.host_task([this] { ++on_host_; });
    });
  }

  void new_queue() { sycl::queue(queue_.get_device()).single_task(total_); }

  void new_buffer() {
    const std::size_t one = 1;
    sycl::buffer amount(&one, sycl::range(1));
    count_with(amount, sycl::read_only);
  }

  void new_allocation() {
    void* memory = sycl::malloc_device(1000, queue_);
    queue_.memset(memory, 0, 1000);
    kernel();
    sycl::free(memory, queue_);
  }

  sycl::queue queue_;
  sycl::queue second_;
  counter total_{sycl::malloc_device<std::size_t>(1, queue_)};
  sycl::buffer<std::size_t> one_{1};
  sycl::event last_;
  std::size_t on_host_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace long_runs
