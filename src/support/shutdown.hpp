// What Spoke does as the process exits, in order.
//
// The static objects of the program, the drivers and LLVM are destroyed newest first, and any of
// the program's may submit more work. So the steps run in several passes:
//
//   before any static object is destroyed     stop_compiling, if the main thread is exiting
//   before those older than an `at_shutdown`  all steps, or only stop_compiling if that is its step
//   after all of them                         the steps that need no driver
#pragma once

#include <cstdint>

namespace spoke {

enum class shutdown_step : std::uint8_t {
  stop_compiling,
  finish_host_work,    // host tasks and the CPU device
  finish_device_work,  // this and the next two need the drivers
  rescue_buffers,
  release_contexts,
  write_records
};

// Adds `action` to a step, unless it is there, and asks for a pass. It must be safe to repeat.
void at_shutdown(shutdown_step step, void (*action)());

bool shutdown_has_begun();

}  // namespace spoke
