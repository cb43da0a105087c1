// The copies of device_global variables that one context keeps. Thread-safe.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include <sycl/abi/image.hpp>

#include "backend/context.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {

class device_variables {
 public:
  explicit device_variables(backend::context& owner) : owner_(owner) {}
  device_variables(const device_variables&) = delete;
  ~device_variables();

  // Makes the copy if there is none yet. `variable` is the host's object, which has its first
  // value.
  void* address_of(backend::device& device, const void* variable, std::size_t bytes);

  // What follows the kernel's closure. It stays valid as long as this object.
  std::span<void* const> addresses_for(backend::device& device, const abi::kernel& kernel);

 private:
  void* make_copy(backend::device& device, const void* variable, std::size_t bytes);

  backend::context& owner_;
  fork_safe_mutex mutex_;
  std::map<std::tuple<backend::device*, const void*, std::size_t>, void*> copies_;
  std::set<std::vector<void*>> lists_;
};

}  // namespace spoke::runtime
