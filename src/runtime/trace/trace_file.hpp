// The file that SPOKE_TRACE names, in Chrome's Trace Event format. Thread-safe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/host_clock.hpp"

namespace spoke::runtime::trace {

// Reads the setting, unless that is done. Throws if the file cannot be used.
void start();
bool is_on() noexcept;

// A JSON string, whatever `text` holds.
std::string json_string(std::string_view text);

// A row of the timeline that is no thread.
std::uint64_t add_row(std::string_view name);

struct event {
  const char* category;
  std::string name;
  std::uint64_t start;
  std::uint64_t end = host_nanoseconds();
  std::string details{};  // the members of a JSON object
  std::uint64_t row = 0;  // 0 is the calling thread's
};

void add(const event& finished);

// Happens by itself from time to time, and at exit.
void flush();

}  // namespace spoke::runtime::trace
