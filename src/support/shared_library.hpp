// Libraries opened at run time.
#pragma once

#include <filesystem>
#include <string>

namespace spoke {

// Never closed: drivers and LLVM leave threads and exit handlers behind.
class shared_library {
 public:
  // Throws with the loader's reason.
  explicit shared_library(std::string name);

  // Null if the library lacks it.
  void* find(const char* symbol) const noexcept;

  template <typename Function>
  Function* require(const char* symbol) const {
    return reinterpret_cast<Function*>(require_address(symbol));
  }

 private:
  void* require_address(const char* symbol) const;

  std::string name_;
  void* handle_;
};

// The folder of the library or program that this code is linked into, with links resolved.
std::filesystem::path own_directory();

}  // namespace spoke
