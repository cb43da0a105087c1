// Compiled kernels on disk, shared by all of a user's processes without locks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>

#include "runtime/kernels/digest.hpp"
#include "support/compile_request.hpp"

namespace spoke::runtime {

// A fault in the file system is never an error: the entry is simply not there.
class disk_cache {
 public:
  // No other user can write to `directory`.
  disk_cache(std::filesystem::path directory, std::uint64_t max_bytes)
      : directory_(std::move(directory)), max_bytes_(max_bytes) {}

  // The file starts with the code.
  std::filesystem::path file_of(const digest& key) const;

  std::optional<compiled_kernel> read(const digest& key) const;

  // Removes the entries used longest ago to make room.
  bool write(const digest& key, const compiled_kernel& compiled) const;

 private:
  std::filesystem::path directory_;
  std::uint64_t max_bytes_;
};

}  // namespace spoke::runtime
