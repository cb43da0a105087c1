// The ways in which spoke++ runs clang.
#pragma once

#include <string>
#include <vector>

namespace spoke::driver {

// `words`, or if a command line might not hold them, one word that names a response file of them.
// The file is in memory, and open for as long as this process and its children live.
std::vector<std::string> fit_on_command_line(std::vector<std::string> words);

// Replaces this process.
[[noreturn]] void execute(const std::vector<std::string>& command);

// Returns the command's exit status, as a shell gives it.
int run_and_wait(const std::vector<std::string>& command);

enum class errors : bool { hidden, shown };

// The same, and `output` gets what the command prints.
int run_and_capture(const std::vector<std::string>& command, std::string& output, errors shown);

// Runs a command without input or output, and returns whether it succeeded.
bool run_quietly(const std::vector<std::string>& command);

}  // namespace spoke::driver
