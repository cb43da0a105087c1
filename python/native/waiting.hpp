// Blocking without holding up other Python threads, or Ctrl-C.
#pragma once

#include <Python.h>

#include <utility>

#include <sycl/queue.hpp>

namespace spoke::python {

// Unlike nanobind's, it does not abort when the interpreter has ended in the meantime.
class released_gil {
 public:
  released_gil() : state_(PyEval_SaveThread()) {}
  ~released_gil();
  released_gil(const released_gil&) = delete;
  released_gil& operator=(const released_gil&) = delete;

 private:
  PyThreadState* state_;
};

template <typename Function>
auto without_gil(Function&& function) {
  const released_gil released;
  return std::forward<Function>(function)();
}

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

// Both throw what a signal's handler raises, and report no asynchronous errors.
void wait_for(const sycl::event& event);
void wait_for(const sycl::queue& queue);

}  // namespace spoke::python
