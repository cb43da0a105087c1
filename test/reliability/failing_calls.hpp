// Stands between a backend and its driver, and makes a chosen call fail.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include <sycl/backend.hpp>

namespace test {

struct failing_calls {
  // The calls that give something back never fail, and are not counted.
  std::atomic<std::uint64_t> made = 0;
  std::atomic<std::uint64_t> first = UINT64_MAX;
  std::atomic<std::uint64_t> last = 0;
  std::atomic<const char*> failed_function = nullptr;

  std::atomic<long> live_objects = 0;
};

inline failing_calls driver_calls;

// For the first platform of a backend, once. Gives the name of the error that failed calls return.
std::string intercept_driver(sycl::backend backend);

}  // namespace test
