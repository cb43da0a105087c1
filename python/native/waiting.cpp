#include "waiting.hpp"

#include <nanobind/nanobind.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <thread>

namespace spoke::python {
namespace {

using namespace std::chrono_literals;

constexpr auto polling_time = 200us;
constexpr auto signal_period = 20ms;

bool is_complete(const sycl::queue& queue) { return queue.khr_empty(); }
using python::is_complete;

template <typename Work>
bool completes_soon(const Work& work) {
  const auto deadline = std::chrono::steady_clock::now() + polling_time;
  while (!is_complete(work)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

// A thread that waits in the runtime runs kernels itself or sleeps in a driver, and notices no
// signal. Python handles signals on its main thread, so another one waits in its place.
template <typename Work>
void wait_interruptibly(const Work& given) {
  if (is_complete(given)) return;
  Work work = given;
  if (without_gil([&] { return completes_soon(work); })) return;
  if (syscall(SYS_gettid) != getpid()) return without_gil([&] { work.wait(); });

  std::packaged_task<void()> task([work]() mutable { work.wait(); });
  std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  while (without_gil([&] { return done.wait_for(signal_period); }) != std::future_status::ready)
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
  done.get();
}

}  // namespace

// Python ends a daemon thread here by unwinding its stack, which no destructor survives.
released_gil::~released_gil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    for (;;) pause();
  }
}

void wait_for(const sycl::event& event) { wait_interruptibly(event); }
void wait_for(const sycl::queue& queue) { wait_interruptibly(queue); }

}  // namespace spoke::python
