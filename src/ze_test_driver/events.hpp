#pragma once

#include <set>

#include "ze_test_driver/objects.hpp"

namespace spoke::ze_test {

struct event_pool : object {
  static constexpr const char* name = "event pool";
  using handle_type = ze_event_pool_handle_t;

  ze_event_pool_flags_t flags = 0;
  std::uint32_t count = 0;
  std::set<std::uint32_t> taken;
};

struct event : object {
  static constexpr const char* name = "event";
  using handle_type = ze_event_handle_t;

  event_pool& pool() const { return static_cast<event_pool&>(*parent); }

  std::uint32_t index = 0;
  bool is_signalled = false;
  ze_kernel_timestamp_data_t times{};
};

}  // namespace spoke::ze_test
