// A temporary folder for one run of a compiler.
#pragma once

#include <filesystem>
#include <string_view>

namespace spoke::runtime {

class workspace {
 public:
  workspace();
  workspace(const workspace&) = delete;
  ~workspace();

  const std::filesystem::path& folder() const { return folder_; }

  // Makes the folders that lead to `file`, which is inside this one.
  static void write(const std::filesystem::path& file, std::string_view contents);

 private:
  std::filesystem::path folder_;
};

}  // namespace spoke::runtime
