#pragma once

#include "ze_test_driver/engine.hpp"
#include "ze_test_driver/memory.hpp"

namespace spoke::ze_test {

struct command_list : object {
  static constexpr const char* name = "command list";
  using handle_type = ze_command_list_handle_t;

  std::shared_ptr<device> target;
  bool keeps_order = false;
  bool is_immediate = false;
  engine runner;  // of an immediate list

  bool is_closed = false;
  std::vector<command> recorded;
};

void require_queue_shape(const ze_command_queue_desc_t* shape);

}  // namespace spoke::ze_test
