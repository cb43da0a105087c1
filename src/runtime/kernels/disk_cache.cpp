#include "runtime/kernels/disk_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "support/cache_directory.hpp"
#include "support/files.hpp"
#include "support/record_bytes.hpp"
#include "support/replace_file.hpp"

namespace spoke::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t entry_version = 1;

// Each hexadecimal digit has a folder with its share of the limit, so making room scans few files.
constexpr std::uint64_t shard_count = 16;

// An entry's time says when it was last used, to within this.
constexpr std::time_t use_resolution_seconds = 3600;

struct trailer {
  kernel_properties properties;
  digest key;
  std::uint64_t version;
  digest checksum;  // of all that comes before it in the file
};

digest checksum_of(std::string_view entry) {
  return digest_of(entry.substr(0, entry.size() - sizeof(digest)));
}

bool is_private_folder(const fs::path& folder) {
  struct stat status{};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_trustworthy(status);
}

// Gives the bytes that are left. Also sweeps up what a killed process was writing.
std::uint64_t shrink(const fs::path& shard, std::uint64_t max_bytes) {
  struct stored {
    std::pair<std::time_t, long> used;
    std::uint64_t bytes;
    fs::path file;
  };
  std::vector<stored> entries;
  std::uint64_t total = 0;
  std::error_code failure;
  for (fs::directory_iterator next(shard, failure); !failure && next != fs::directory_iterator();
       next.increment(failure)) {
    struct stat status{};
    if (lstat(next->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const auto bytes = static_cast<std::uint64_t>(status.st_size);
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, bytes, next->path()});
    total += bytes;
  }
  std::ranges::sort(entries, {}, &stored::used);
  for (const stored& entry : entries) {
    if (total <= max_bytes) break;
    unlink(entry.file.c_str());
    total -= entry.bytes;
  }
  return total;
}

// Beside each folder is a file whose length, in units, is what the folder holds at most. Appending
// needs no lock. Only a folder that may be full is scanned, and an eighth of it is then freed.
void make_room(const fs::path& shard, std::uint64_t shard_bytes, std::uint64_t needed) {
  const std::uint64_t unit = std::max<std::uint64_t>(shard_bytes / 4096, 1024);
  const auto units_in = [&](std::uint64_t bytes) { return (bytes + unit - 1) / unit; };
  const file_descriptor tally(
      open((shard.string() + ".size").c_str(),
           O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR));
  struct stat status{};
  const bool is_known = tally && fstat(tally.get(), &status) == 0 && status.st_size != 0;
  // The file itself counts too.
  const std::uint64_t room = shard_bytes / (unit + 1);
  const std::uint64_t units = units_in(needed);
  if (is_known && status.st_size + units <= room && can_grow_to(status.st_size + units) &&
      tally.write(std::string(units, '\0')))
    return;
  const std::uint64_t left = shrink(shard, std::min(shard_bytes / 8 * 7, shard_bytes - needed));
  const std::uint64_t length = units_in(left + needed);
  if (tally) std::ignore = ftruncate(tally.get(), can_grow_to(length) ? length : 0);
}

}  // namespace

fs::path disk_cache::file_of(const digest& key) const {
  const std::string name = fmt::format("{:016x}{:016x}", key[0], key[1]);
  return directory_ / name.substr(0, 1) / name;
}

std::optional<compiled_kernel> disk_cache::read(const digest& key) const {
  const file_descriptor file(
      open(file_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !is_trustworthy(status) || !is_private_folder(file_of(key).parent_path()))
    return std::nullopt;

  std::string entry = file.read(max_bytes_ / shard_count).value_or("");
  trailer tail{};
  if (entry.size() < sizeof tail) return std::nullopt;
  const std::size_t code_size = entry.size() - sizeof tail;
  std::memcpy(&tail, entry.data() + code_size, sizeof tail);
  if (tail.version != entry_version || tail.key != key || tail.checksum != checksum_of(entry))
    return std::nullopt;

  if (std::time(nullptr) - status.st_mtime > use_resolution_seconds) futimens(file.get(), nullptr);
  entry.resize(code_size);
  return compiled_kernel{std::move(entry), tail.properties};
}

bool disk_cache::write(const digest& key, const compiled_kernel& compiled) const {
  const trailer tail{compiled.properties, key, entry_version, {}};
  std::string entry = compiled.code;
  entry += bytes_of(tail);
  const digest checksum = checksum_of(entry);
  std::memcpy(entry.data() + entry.size() - sizeof checksum, &checksum, sizeof checksum);

  const std::uint64_t shard_bytes = max_bytes_ / shard_count;
  if (entry.size() > shard_bytes) return false;
  const fs::path target = file_of(key);
  mkdir(target.parent_path().c_str(), S_IRWXU);
  // The code is loaded by its name, which the folder's owner could give to another file.
  if (!is_private_folder(target.parent_path())) return false;
  make_room(target.parent_path(), shard_bytes, entry.size());
  return !replace_file(target, entry);
}

}  // namespace spoke::runtime
