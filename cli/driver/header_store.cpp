#include "driver/header_store.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "support/files.hpp"

// The time of an entry's stamps says when it was last used.
namespace spoke::driver {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t max_entries = 16;

// Longer than it takes clang to open a header that it has just been handed.
constexpr auto grace_period = 60s;

// Unlike the time of modification, a file's change time cannot be set back.
std::optional<std::chrono::nanoseconds> change_time(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return std::chrono::seconds(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

stamping by_change_time(const header_recipe& recipe) {
  return {recipe.text(), [](const fs::path& file) {
            return std::to_string(change_time(file).value_or(0ns).count());
          }};
}

// Removes the least recently used entry if need be, and what interrupted compilers have left.
bool make_room(const fs::path& folder, const fs::path& wanted) {
  std::vector<std::pair<fs::file_time_type, fs::path>> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    const stored_header owner{fs::path(file).replace_extension(".pch")};
    if (file == owner.stamps()) {
      if (owner.file != wanted) others.emplace_back(entry.last_write_time(), owner.file);
    } else if ((file != owner.file && file != owner.names()) || !fs::exists(owner.stamps())) {
      fs::remove(file);
    }
  }
  if (others.size() < max_entries) return true;
  const auto& [used, file] = *std::ranges::min_element(others);
  if (fs::file_time_type::clock::now() - used < grace_period) return false;
  const stored_header oldest{file};
  for (const fs::path& part : {oldest.stamps(), oldest.names(), oldest.file}) fs::remove(part);
  return true;
}

void make(const fs::path& file, const header_recipe& recipe) {
  const fs::path aside = fs::path(file).replace_extension(".new");
  std::ofstream stamps(aside);
  const auto start = change_time(aside);
  const std::optional<stored_header> made = precompile(recipe, file);
  if (!made) return;
  stamps << by_change_time(recipe).text_for(*made) << std::flush;
  // Clang may have read a file that has changed since.
  for (const fs::path& input : made->inputs)
    if (const auto changed = change_time(input); !changed || changed >= start) return;
  fs::rename(aside, made->stamps());
}

fs::path file_for(const fs::path& folder, const header_recipe& recipe) {
  return folder / fmt::format("{:016x}.pch", std::hash<std::string>()(recipe.text()));
}

}  // namespace

std::optional<stored_header> find_stored(const fs::path& folder, const header_recipe& recipe) {
  std::optional<stored_header> found = by_change_time(recipe).find_fresh(file_for(folder, recipe));
  if (found) utimensat(AT_FDCWD, found->stamps().c_str(), nullptr, 0);
  return found;
}

void make_stored(const fs::path& folder, const header_recipe& recipe) {
  const file_descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 || find_stored(folder, recipe)) return;
  const fs::path file = file_for(folder, recipe);
  if (make_room(folder, file)) make(file, recipe);
}

}  // namespace spoke::driver
