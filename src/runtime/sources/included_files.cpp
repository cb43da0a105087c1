#include "runtime/sources/included_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "support/files.hpp"

namespace spoke::runtime {

namespace fs = std::filesystem;

std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$")
      files.back() += rule[++i];
    else if (pair != "\\\n" && rule[i] != ' ' && rule[i] != '\n')
      files.back() += rule[i];
    else if (!files.back().empty())
      files.emplace_back();
  }
  if (files.back().empty()) files.pop_back();
  return files;
}

std::vector<std::string> names_probed_in(std::string_view text) {
  constexpr std::string_view probe = "__has_include";
  std::vector<std::string> names;
  for (std::size_t at = text.find(probe); at != std::string_view::npos; at = text.find(probe)) {
    text.remove_prefix(at + probe.size());
    const std::string_view operand = text.substr(0, text.find_first_of(")\n"));
    const std::size_t first = operand.find_first_of("\"<");
    const std::size_t last = operand.find_last_of("\">");
    if (first < last && last != std::string_view::npos)
      names.emplace_back(operand.substr(first + 1, last - first - 1));
  }
  return names;
}

std::vector<std::string> places_to_watch(std::span<const std::string> read,
                                         std::vector<std::string> probed,
                                         std::span<const std::string> folders) {
  std::set<fs::path> searched(folders.begin(), folders.end());
  for (const std::string& file : read) {
    searched.insert(fs::path(file).parent_path());
    for (std::string& name : names_probed_in(read_file(file).value_or("")))
      probed.push_back(std::move(name));
  }
  std::set<fs::path> names(probed.begin(), probed.end());
  for (const fs::path& folder : searched)
    for (const std::string& file : read)
      if (fs::path name = fs::path(file).lexically_relative(folder);
          !name.empty() && *name.begin() != "..")
        names.insert(std::move(name));

  std::set<std::string> places(read.begin(), read.end());
  for (const fs::path& folder : searched)
    for (const fs::path& name : names) places.insert(folder / name);
  return {places.begin(), places.end()};
}

}  // namespace spoke::runtime
