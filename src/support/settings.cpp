#include "support/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke {

std::optional<std::string> text_setting(const char* name) {
  const char* raw = std::getenv(name);
  if (raw == nullptr) return std::nullopt;
  const std::string_view value = trim(raw);
  if (value.empty()) return std::nullopt;
  return std::string(value);
}

bool flag_setting(const char* name, bool fallback) {
  const std::optional<std::string> text = text_setting(name);
  if (!text) return fallback;
  const std::string word = lower_case(*text);
  if (word == "1" || word == "on" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "off" || word == "false" || word == "no") return false;
  fail(error_kind::invalid, "{} is '{}', but it takes 1 or 0. Set it to one of them, or unset it.",
       name, *text);
}

std::optional<std::uint64_t> number_setting(const char* name, std::uint64_t least,
                                            std::uint64_t most) {
  const std::optional<std::string> text = text_setting(name);
  if (!text) return std::nullopt;
  std::uint64_t value = 0;
  const char* const end = text->data() + text->size();
  const std::from_chars_result parsed = std::from_chars(text->data(), end, value);
  if (parsed.ec == std::errc{} && parsed.ptr == end && value >= least && value <= most)
    return value;
  fail(error_kind::invalid,
       "{} is '{}', but it takes a whole number from {} to {}. Set it to one, or unset it.", name,
       *text, least, most);
}

}  // namespace spoke
