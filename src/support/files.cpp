#include "support/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace spoke {

file_descriptor::~file_descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

// Files under /proc and /sys do not know their size.
std::optional<std::string> file_descriptor::read(std::size_t limit) const {
  std::string bytes;
  std::size_t size = 0;
  while (size < limit) {
    if (size == bytes.size()) bytes.resize(std::min(limit, 2 * size + 4096));
    const ssize_t count = ::read(descriptor_, bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count > 0)
      size += static_cast<std::size_t>(count);
    else if (errno != EINTR)
      return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

bool file_descriptor::write(std::string_view bytes) const {
  if (!can_grow_to(bytes.size())) {
    errno = EFBIG;
    return false;
  }
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(count));
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool can_grow_to(std::uint64_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

std::optional<std::string> read_file(const std::filesystem::path& file, std::size_t limit) {
  const file_descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return opened ? opened.read(limit) : std::nullopt;
}

}  // namespace spoke
