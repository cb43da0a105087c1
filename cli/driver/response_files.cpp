#include "driver/response_files.hpp"

#include <fstream>
#include <sstream>

#include "support/error.hpp"
#include "support/words.hpp"

namespace spoke::driver {
namespace {

constexpr int max_nesting = 32;

std::optional<std::vector<std::string>> expand(const std::string& argument, int depth) {
  if (!argument.starts_with('@')) return std::nullopt;
  std::ifstream file(argument.substr(1));
  if (!file) return std::nullopt;
  if (depth == max_nesting)
    fail(error_kind::invalid, "response files are nested over {} deep; does '{}' include itself?",
         max_nesting, argument.substr(1));
  std::ostringstream text;
  text << file.rdbuf();
  std::vector<std::string> words;
  split_text split = split_words(text.view());
  for (std::string& word : split.words) {
    if (const auto nested = expand(word, depth + 1))
      words.insert(words.end(), nested->begin(), nested->end());
    else
      words.push_back(std::move(word));
  }
  return words;
}

}  // namespace

std::optional<std::vector<std::string>> expand_response_file(const std::string& argument) {
  return expand(argument, 0);
}

}  // namespace spoke::driver
