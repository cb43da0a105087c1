// Contexts and their allocations.
#pragma once

#include "ze_test_driver/devices.hpp"

namespace spoke::ze_test {

struct context : object {
  static constexpr const char* name = "context";
  using handle_type = ze_context_handle_t;
};

// Throws unless `which` was made in the context.
void require_context(const object& which, const object& wanted);

struct allocation : object {
  static constexpr const char* name = "allocation";

  ~allocation() override { std::free(first); }

  std::byte* first = nullptr;
  std::size_t bytes = 0;
  ze_memory_type_t type = ZE_MEMORY_TYPE_UNKNOWN;
  std::shared_ptr<device> owner;
  bool is_made_resident = false;
};

// Null for ordinary memory.
std::shared_ptr<allocation> allocation_at(const void* address);

// The same, but it throws unless `user` may use all those bytes in that context.
std::shared_ptr<allocation> reachable(const void* first, std::size_t bytes, const object& scope,
                                      const device& user);

}  // namespace spoke::ze_test
