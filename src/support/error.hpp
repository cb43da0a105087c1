// The one exception that Spoke's internals throw. The runtime turns it into a sycl::exception.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace spoke {

// Named after the sycl::errc that each becomes.
enum class error_kind : std::uint8_t {
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

class error : public std::runtime_error {
 public:
  error(error_kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  error_kind kind() const noexcept { return kind_; }

 private:
  error_kind kind_;
};

// A message gives the cause, the limit and the remedy, in the user's terms.
template <typename... Args>
[[noreturn]] void fail(error_kind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw error(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace spoke
