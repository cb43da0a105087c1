// What the tests of the host-side API share.
#pragma once

#include <atomic>
#include <initializer_list>
#include <string_view>

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

namespace test {

// Whether `function` throws a sycl::exception with this code and all these words.
inline testing::AssertionResult throws(sycl::errc code,
                                       std::initializer_list<std::string_view> words,
                                       const std::function<void()>& function) {
  try {
    function();
  } catch (const sycl::exception& error) {
    const std::string_view message = error.what();
    if (error.code() != code)
      return testing::AssertionFailure() << error.code().message() << ": " << message;
    for (const std::string_view word : words)
      if (message.find(word) == std::string_view::npos)
        return testing::AssertionFailure() << "'" << word << "' is not in: " << message;
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

// A host task that lasts until the test opens it.
class gate {
 public:
  explicit gate(sycl::queue& queue)
      : event(queue.submit([&](sycl::handler& commands) {
          commands.host_task([this] { is_open_.wait(false); });
        })) {}
  ~gate() {
    open();
    event.wait();
  }

  void open() {
    is_open_ = true;
    is_open_.notify_all();
  }

 private:
  std::atomic<bool> is_open_{false};

 public:
  sycl::event event;
};

template <typename Buffer>
auto contents(Buffer& buffer) {
  const sycl::host_accessor elements(buffer, sycl::read_only);
  return std::vector(elements.begin(), elements.end());
}

}  // namespace test
