// Whole-file input and output that reports failure by its result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace spoke {

class file_descriptor {
 public:
  // Takes the result of a call such as `open`, which may be -1.
  explicit file_descriptor(int descriptor) : descriptor_(descriptor) {}
  file_descriptor(const file_descriptor&) = delete;
  file_descriptor& operator=(const file_descriptor&) = delete;
  ~file_descriptor();

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

  // From the current position to the end, or for `limit` bytes.
  std::optional<std::string> read(std::size_t limit = SIZE_MAX) const;
  bool write(std::string_view bytes) const;

 private:
  int descriptor_;
};

// Making a file longer than `ulimit -f` would end the process with a signal.
bool can_grow_to(std::uint64_t bytes);

std::optional<std::string> read_file(const std::filesystem::path& file,
                                     std::size_t limit = SIZE_MAX);

}  // namespace spoke
