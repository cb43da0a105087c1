// Options as people write them: split as a shell would, with nothing expanded, and then recognised.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spoke {

inline std::string_view without_byte_order_mark(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

// A pattern that ends in '*' matches any ending.
inline bool matches(std::string_view word, std::initializer_list<std::string_view> patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : word == pattern;
  });
}

struct split_text {
  std::vector<std::string> words;
  bool has_open_quote = false;
};

// White space separates words; quotes group, and a backslash takes the next character literally.
inline split_text split_words(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  text = without_byte_order_mark(text);
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && blanks.find(letter) != std::string_view::npos) {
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
  return {std::move(words), quote != 0};
}

}  // namespace spoke
