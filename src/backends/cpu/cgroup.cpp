#include "backends/cpu/cgroup.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace spoke::cpu {
namespace {

namespace fs = std::filesystem;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    fields.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return fields;
}

bool lists(std::string_view list, std::string_view word) {
  return std::ranges::count(split(list, ','), word) != 0;
}

// mountinfo writes white space and backslashes in octal, as \040.
std::string unescape(std::string_view field) {
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    unsigned code = static_cast<unsigned char>(field[i]);
    if (field[i] == '\\' && i + 3 < field.size()) {
      std::from_chars(field.data() + i + 1, field.data() + i + 4, code, 8);
      i += 3;
    }
    text += static_cast<char>(code);
  }
  return text;
}

// Nothing if the file is missing or says that there is no limit: "max", or -1.
std::optional<std::uint64_t> read_limit(const fs::path& file, std::size_t field = 0) {
  const std::string text = read_file(file).value_or("");
  const std::vector<std::string_view> fields = split(text, ' ');
  std::uint64_t value = 0;
  if (field < fields.size()) std::from_chars(fields[field].begin(), fields[field].end(), value);
  return value != 0 ? std::optional(value) : std::nullopt;
}

void tighten(cgroup_limits& limits, const fs::path& group, bool is_version_2) {
  if (const auto quota = read_limit(group / (is_version_2 ? "cpu.max" : "cpu.cfs_quota_us")))
    if (const auto period = is_version_2 ? read_limit(group / "cpu.max", 1)
                                         : read_limit(group / "cpu.cfs_period_us"))
      limits.cpus = std::min(limits.cpus, (*quota - 1) / *period + 1);
  if (const auto bytes =
          read_limit(group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes")))
    limits.memory_bytes = std::min(limits.memory_bytes, *bytes);
}

// From lines of "id:controllers:path". Version 2 is the one with no controllers.
std::optional<fs::path> own_group(std::string_view memberships, std::string_view controller) {
  for (const std::string_view line : split(memberships, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() >= 3 && lists(fields[1], controller))
      return line.substr(fields[0].size() + fields[1].size() + 2);
  }
  return std::nullopt;
}

}  // namespace

cgroup_limits read_cgroup_limits(const fs::path& root) {
  const std::string memberships = read_file(root / "proc/self/cgroup").value_or("");
  const std::string mounts = read_file(root / "proc/self/mountinfo").value_or("");
  cgroup_limits limits;
  // "id parent device root mount-point options... - type source super-options"
  for (const std::string_view line : split(mounts, '\n')) {
    const std::size_t dash = line.find(" - cgroup");
    if (dash == std::string_view::npos) continue;
    const std::vector<std::string_view> place = split(line.substr(0, dash), ' ');
    const std::vector<std::string_view> kind = split(line.substr(dash + 3), ' ');
    if (place.size() < 5 || kind.size() < 3) continue;
    const bool is_version_2 = kind[0] == "cgroup2";
    const std::string_view controller = is_version_2            ? ""
                                        : lists(kind[2], "cpu") ? "cpu"
                                                                : "memory";
    if (!is_version_2 && !lists(kind[2], controller)) continue;
    const std::optional<fs::path> own = own_group(memberships, controller);
    if (!own) continue;

    // A container sees only the part of the tree from its own group down.
    fs::path group = root / fs::path(unescape(place[4])).relative_path();
    tighten(limits, group, is_version_2);
    for (const fs::path& step : own->lexically_relative(unescape(place[3]))) {
      if (step == "." || step == "..") break;
      tighten(limits, group /= step, is_version_2);
    }
  }
  return limits;
}

}  // namespace spoke::cpu
