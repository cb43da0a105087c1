// The compiler, which is large and so is loaded only when a kernel needs it.
#pragma once

#include <filesystem>
#include <utility>

#include "support/link_request.hpp"

namespace spoke::runtime {

// Thread-safe.
class compiler_library {
 public:
  explicit compiler_library(std::filesystem::path file) : file_(std::move(file)) {}

  const std::filesystem::path& file() const { return file_; }

  compiled_kernel compile(const compile_request& request, const link_request* link = nullptr) const;

 private:
  std::filesystem::path file_;
};

}  // namespace spoke::runtime
