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

}  // namespace spoke::driver
