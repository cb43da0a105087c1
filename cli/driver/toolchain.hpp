// The programs and files that spoke++ puts together.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/command_line.hpp"

namespace spoke::driver {

struct toolchain {
  std::filesystem::path prefix;  // of the installation that this program is in
  std::filesystem::path clang;

  std::filesystem::path front_end_plugin() const {
    return prefix / "lib/spoke/libspoke-front-end.so";
  }
  std::filesystem::path pass_plugin() const { return prefix / "lib/spoke/libspoke-pass.so"; }

  // Clang and the options that make it a SYCL compiler.
  std::vector<std::string> compile_command() const;

  // Clang as a plain C compiler.
  std::vector<std::string> c_command() const;

  // Lets -fopenmp fall back on another version of LLVM's OpenMP. It sets a variable for the linker
  // and returns the options for the compiler.
  std::vector<std::string> prepare_openmp(const command_line& line) const;

  // What follows the user's arguments when they link.
  std::vector<std::string> link_options(const command_line& line) const;
};

toolchain find_toolchain();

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
