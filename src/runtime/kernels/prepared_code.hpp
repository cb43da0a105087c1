// Code that spoke-aot compiled ahead of time, in a file beside a program or a library.
#pragma once

#include <filesystem>
#include <string>

#include "runtime/kernels/digest.hpp"
#include "support/compile_request.hpp"

namespace spoke::runtime {

class prepared_file_writer {
 public:
  void add(const compile_request& request, const digest& hash, const compiled_kernel& compiled);

  // Replaces `file` in one step, and returns its size.
  std::size_t write(const std::filesystem::path& file) const;

 private:
  std::string entries_;
};

struct prepared_code {
  compiled_kernel compiled;  // no code if none suits
  kernel_variant variant;    // may assume less than was asked for
  std::string problem;       // a sentence, if there is a file and it does not help
};

// Looks beside the program, and beside the binary that holds the request's bitcode.
prepared_code find_prepared(const compile_request& request, const digest& hash);

}  // namespace spoke::runtime
