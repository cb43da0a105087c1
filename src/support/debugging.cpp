#include "support/debugging.hpp"

#include <cstdlib>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "support/files.hpp"

namespace spoke {

bool has_debugger() {
  constexpr std::string_view field = "TracerPid:";
  const std::string status = read_file("/proc/self/status", 1024).value_or("");
  const std::size_t place = status.find(field);
  if (place == std::string::npos) return false;
  const long tracer = std::strtol(status.c_str() + place + field.size(), nullptr, 10);
  if (tracer == 0) return false;
  const std::string name = read_file(fmt::format("/proc/{}/comm", tracer)).value_or("");
  return name.find("gdb") != std::string::npos || name.find("lldb") != std::string::npos;
}

}  // namespace spoke
