#include "driver/header_store.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "driver/processes.hpp"
#include "support/files.hpp"

// An entry is KEY.pch and KEY.stamps. The stamps file holds the recipe, then a line for the header
// and for each input, and its own time says when the entry was last used.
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

std::string stamp_of(const fs::path& file) {
  return fmt::format("{} {}", change_time(file).value_or(0ns).count(), file.string());
}

std::string text_of(const header_recipe& recipe) {
  std::string text = recipe.circumstances + '\0' + recipe.header.string();
  for (const std::string& word : recipe.command) text += '\0' + word;
  return text + '\0';
}

fs::path with_extension(fs::path file, const char* extension) {
  return file.replace_extension(extension);
}

std::optional<stored_header> find_fresh(const fs::path& file, const std::string& recipe) {
  const fs::path stamps = with_extension(file, ".stamps");
  const std::string text = read_file(stamps).value_or("");
  if (!text.starts_with(recipe)) return std::nullopt;
  stored_header found{file, {}};
  std::istringstream lines(text.substr(recipe.size()));
  for (std::string line; std::getline(lines, line);) {
    found.inputs.emplace_back(line.substr(line.find(' ') + 1));
    if (line != stamp_of(found.inputs.back())) return std::nullopt;
  }
  // The header's own line comes last, which shows that none is missing.
  if (found.inputs.empty() || found.inputs.back() != file) return std::nullopt;
  found.inputs.pop_back();
  utimensat(AT_FDCWD, stamps.c_str(), nullptr, 0);
  return found;
}

// Removes the least recently used entry if need be, and what interrupted compilers have left.
bool make_room(const fs::path& folder, const fs::path& wanted) {
  std::vector<std::pair<fs::file_time_type, fs::path>> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".stamps") {
      if (file.stem() != wanted.stem()) others.emplace_back(entry.last_write_time(), file);
    } else if (file.extension() != ".pch" || !fs::exists(with_extension(file, ".stamps"))) {
      fs::remove(file);
    }
  }
  if (others.size() < max_entries) return true;
  const auto& [used, oldest] = *std::ranges::min_element(others);
  if (fs::file_time_type::clock::now() - used < grace_period) return false;
  fs::remove(oldest);
  fs::remove(with_extension(oldest, ".pch"));
  return true;
}

void make(const fs::path& file, const header_recipe& recipe) {
  const fs::path listing = with_extension(file, ".inputs");
  std::ofstream(listing) << recipe.header.string() << '\n';
  const auto start = change_time(listing);
  std::vector<std::string> command = recipe.command;
  command.insert(command.end(), {"-Qunused-arguments", "-fpch-instantiate-templates", "-Xclang",
                                 "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang",
                                 listing, "-x", "c++-header", recipe.header, "-o", file});
  if (!run_quietly(command)) return;

  std::set<fs::path> inputs(recipe.programs.begin(), recipe.programs.end());
  std::ifstream lines(listing);
  for (std::string line; std::getline(lines, line);) inputs.insert(line);
  std::string text = text_of(recipe);
  for (const fs::path& input : inputs) {
    // Clang may have read a file that has changed since.
    const auto changed = change_time(input);
    if (!changed || changed >= start) return;
    text += stamp_of(input) + '\n';
  }
  std::ofstream(listing) << text << stamp_of(file) << '\n';
  fs::rename(listing, with_extension(file, ".stamps"));
}

fs::path file_for(const fs::path& folder, const header_recipe& recipe) {
  return folder / fmt::format("{:016x}.pch", std::hash<std::string>()(text_of(recipe)));
}

}  // namespace

std::optional<stored_header> find_stored(const fs::path& folder, const header_recipe& recipe) {
  return find_fresh(file_for(folder, recipe), text_of(recipe));
}

void make_stored(const fs::path& folder, const header_recipe& recipe) {
  const file_descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 || find_stored(folder, recipe)) return;
  const fs::path file = file_for(folder, recipe);
  if (make_room(folder, file)) make(file, recipe);
}

}  // namespace spoke::driver
