// Running another program, with no shell and no files.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace spoke {

struct child_outcome {
  std::string output;    // standard output
  std::string messages;  // standard error: the first megabyte
  // The exit status. A process that ignores SIGCHLD never learns it and sees 0, so check the
  // output as well.
  int status = 0;
  std::string accident;  // "crashed (...)" or "took more than ..."; then `status` is -1
};

// `command` starts with the program's path. Throws `error_kind::build` if it cannot be started.
// Thread-safe.
child_outcome run_program(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::seconds limit);

}  // namespace spoke
