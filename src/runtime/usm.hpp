// The USM allocations of one context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include <sycl/abi/memory.hpp>

#include "runtime/kernels/launch_arguments.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {

class context;

// No allocation of the runtime's is aligned to less, so that vectors and cache lines fit.
inline constexpr std::size_t minimum_alignment = 128;

class usm_table final : public allocation_map {
 public:
  explicit usm_table(context& owner) : owner_(owner) {}
  ~usm_table();

  // Null if memory is short. `device` is null for host memory.
  void* allocate(abi::device* device, abi::usm_kind kind, std::size_t bytes, std::size_t alignment);

  // Waits for the context's devices. If the runtime holds work back, that wait could be endless,
  // so another thread does it and releases the memory later.
  void free(void* memory);

  abi::usm_facts find(const void* pointer);
  void locate(std::span<const std::uintptr_t> addresses, std::span<address_range> found) override;
  bool is_empty();

 private:
  struct allocation {
    void* memory;
    std::size_t bytes;
    abi::usm_kind kind;
    abi::device* device;
  };

  allocation remove(void* memory);
  void release(const allocation& unused) noexcept;
  void retire(const allocation& maybe_in_use);
  void release_retired();

  context& owner_;
  fork_safe_mutex mutex_;
  std::map<std::uintptr_t, allocation, std::greater<>> allocations_;
  std::vector<allocation> retired_;
  bool releasing_retired_ = false;
  fork_hook forked_{[this] { releasing_retired_ = false; }};
};

}  // namespace spoke::runtime
