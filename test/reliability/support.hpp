// What the tests of faults, threads and processes share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/support.hpp"
#include "harness/devices.hpp"
#include "reliability/child.hpp"

namespace test {

inline sycl::device native_cpu() {
  return sycl::device([](const sycl::device& each) {
    return each.get_backend() == sycl::backend::native_cpu ? 1 : -1;
  });
}

template <typename Task>
sycl::event run_on_host(sycl::queue& queue, Task task, const std::vector<sycl::event>& after = {}) {
  return queue.submit([&](sycl::handler& commands) {
    commands.depends_on(after);
    commands.host_task(std::move(task));
  });
}

inline sycl::event add(sycl::queue& queue, sycl::buffer<int>& buffer, int amount) {
  return queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands);
    commands.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { values[i] += amount; });
  });
}

// Each value is a kernel of its own, so unless it is in the cache this runs the compiler.
inline constexpr sycl::specialization_id<int> compiled_in;

inline int run_kernel_made_for(sycl::queue& queue, int value) {
  sycl::buffer<int> result(1);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor place(result, commands, sycl::write_only);
    commands.set_specialization_constant<compiled_in>(value);
    commands.single_task([=](sycl::kernel_handler kernel) {
      place[0] = kernel.get_specialization_constant<compiled_in>();
    });
  });
  return contents(result).front();
}

// An asynchronous handler that adds each message to a list.
inline sycl::async_handler collect_in(std::vector<std::string>& messages) {
  return [&messages](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) try {
        std::rethrow_exception(error);
      } catch (const std::exception& failure) {
        messages.emplace_back(failure.what());
      }
  };
}

}  // namespace test
