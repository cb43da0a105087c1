#include "driver/response_files.hpp"

#include <cctype>
#include <fstream>
#include <sstream>
#include <string_view>

#include "support/error.hpp"

namespace spoke::driver {
namespace {

constexpr int max_nesting = 32;

// White space separates words; quotes group, and a backslash takes the next character literally.
std::vector<std::string> split_words(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '\\' && i + 1 < text.size())
      words.back() += text[++i];
    else if (quote == 0 && (letter == '"' || letter == '\''))
      quote = letter;
    else if (quote != 0 && letter == quote)
      quote = 0;
    else
      words.back() += letter;
  }
  return words;
}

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
  for (std::string& word : split_words(text.view())) {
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
