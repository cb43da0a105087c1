// Device memory for closures that are too large to be a kernel's parameter. The launches of one
// stream run in order, so they share it. Thread-safe.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <sycl/abi/image.hpp>

#include "backend/context.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {

class closure_memory {
 public:
  closure_memory(backend::context& owner, backend::device& device)
      : owner_(owner), device_(device) {}
  closure_memory(const closure_memory&) = delete;
  ~closure_memory();  // needs the stream to have finished

  // Stays valid as long as this object.
  void* room_for(const abi::kernel& kernel);

 private:
  struct block {
    void* memory;
    std::size_t bytes;
  };

  backend::context& owner_;
  backend::device& device_;
  fork_safe_mutex mutex_;
  std::vector<block> blocks_;
};

}  // namespace spoke::runtime
