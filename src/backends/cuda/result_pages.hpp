// A reduction's result is written once by the GPU and then usually read by the host. In managed
// memory, each of those is a page fault that can outlast the kernel. So tiny shared allocations get
// a page each, and one that receives a reduction stays on the host, where the GPU writes to it over
// the bus. Atomics would crawl that way, so a kernel that has them lets all pages move again.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "backends/cuda/driver.hpp"

namespace spoke::cuda {

// Thread-safe. Placing a page is only advice, so failures are ignored.
class result_pages {
 public:
  static constexpr std::size_t page_bytes = 4096;

  // Whether a shared allocation of this size should have a page of its own.
  bool wants(std::size_t bytes);
  void add(const void* page);
  void remove(const void* allocation);

  // These have the GPU's context current. Other addresses than those of pages are ignored.
  void keep_on_host(const void* result, device_handle gpu);
  void let_all_move();

 private:
  struct kept_page {
    const void* page;
    device_handle gpu;
    bool operator==(const kept_page&) const = default;
  };

  static void let_move(const kept_page& kept);

  std::mutex mutex_;
  std::unordered_set<const void*> pages_;
  std::vector<kept_page> kept_;
  std::atomic<bool> may_keep_any_ = false;
};

}  // namespace spoke::cuda
