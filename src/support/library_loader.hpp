// Loads a shared object whose bytes are in memory.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace spoke {

class library_loader {
 public:
  // The result of dlopen, or null. `file` starts with `code`. If it is empty, the result is a new
  // copy of the library, which shares nothing with earlier ones.
  void* load(std::string_view code, const std::filesystem::path& file);

  const std::string& reason() const { return reason_; }  // for the last failure

 private:
  void* from_file(const std::string& path);
  void* from_memory(std::string_view code);
  void* from_temporary_file(std::string_view code);
  void* system_failure(std::string_view subject);

  std::string reason_;
};

}  // namespace spoke
