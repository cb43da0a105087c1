// The state of a stand-in libcuda.so.1. Its GPUs run nothing, and its memory is the host's.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "backends/cuda/driver.hpp"

struct fake_driver {
  spoke::cuda::status init_result{};
  int version = 12080;
  std::vector<int> major_capabilities = {9};

  spoke::cuda::status stream_result{};  // of queries and waits
  spoke::cuda::status event_result{};
  spoke::cuda::status launch_result{};

  spoke::cuda::context_handle context_at_launch = nullptr;
  std::set<std::pair<spoke::cuda::context_handle, spoke::cuda::context_handle>> peers;
  int contexts_retained = 0;
  int events_recorded = 0;
  int allocations = 0;
  int pages_kept_on_host = 0;
  int transfers_of_rows = 0;
};

__attribute__((visibility("default"))) extern fake_driver fake;

// The calling thread's.
__attribute__((visibility("default"))) std::vector<spoke::cuda::context_handle>& context_stack();
