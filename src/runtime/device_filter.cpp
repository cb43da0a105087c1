#include "runtime/device_filter.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

#include <sycl/backend.hpp>

#include "support/error.hpp"

namespace spoke::runtime {
namespace {

using backend::device_type;
using pattern = device_filter::pattern;

std::vector<std::string_view> split_and_trim(std::string_view text, char separator) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(blanks), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(blanks) + 1));
    start = end + 1;
  }
  return parts;
}

std::optional<std::string_view> parse_backend(std::string_view word) {
  if (word == "*") return std::nullopt;
  constexpr std::string_view old_prefix = "ext_oneapi_";
  const std::string_view name = word.substr(word.starts_with(old_prefix) ? old_prefix.size() : 0);
  for (const std::string_view known : sycl::detail::backend_names)
    if (name == known) return known;
  fail(error_kind::invalid,
       "'{}' is not a backend. Use native_cpu, cuda, opencl, level_zero, hip or *.", word);
}

void parse_device(std::string_view word, pattern& result) {
  if (word == "*") return;
  if (word == "cpu") {
    result.type = device_type::cpu;
  } else if (word == "gpu") {
    result.type = device_type::gpu;
  } else if (word == "fpga" || word == "acc" || word == "accelerator") {
    result.type = device_type::accelerator;
  } else if (word.find('.') != std::string_view::npos) {
    fail(error_kind::invalid,
         "'{}' asks for sub-devices, but no device has any. Leave out the dot and what follows.",
         word);
  } else {
    const auto [end, problem] =
        std::from_chars(word.data(), word.data() + word.size(), result.number.emplace());
    if (problem != std::errc() || end != word.data() + word.size())
      fail(error_kind::invalid,
           "'{}' is not a device. Use cpu, gpu, fpga, * or a number that sycl-ls shows.", word);
  }
}

bool matches_kind(const pattern& term, std::string_view backend, device_type type) {
  return term.backend.value_or(backend) == backend && term.type.value_or(type) == type;
}

}  // namespace

device_filter::device_filter(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  try {
    for (const std::string_view term : split_and_trim(lower, ';'))
      if (!term.empty()) add_term(term);
  } catch (const error& problem) {
    fail(problem.kind(), "ONEAPI_DEVICE_SELECTOR is '{}': {}", text, problem.what());
  }
  if (accepted_.empty()) accepted_.emplace_back();
}

void device_filter::add_term(std::string_view term) {
  const bool discards = term.starts_with('!');
  if (!discards && !discarded_.empty())
    fail(error_kind::invalid, "'{}' follows a term that starts with '!'. Put those terms last.",
         term);
  const std::vector<std::string_view> sides = split_and_trim(term.substr(discards ? 1 : 0), ':');
  if (sides.size() != 2 || sides[1].empty())
    fail(error_kind::invalid,
         "'{}' does not have the form backend:devices. Write, for example, cuda:*, *:cpu or "
         "cuda:0,1.",
         term);
  for (const std::string_view word : split_and_trim(sides[1], ',')) {
    pattern& added = (discards ? discarded_ : accepted_).emplace_back();
    added.backend = parse_backend(sides[0]);
    parse_device(word, added);
  }
}

bool device_filter::accepts(std::string_view backend, device_type type, std::size_t number) const {
  const auto matches = [&](const pattern& term) {
    return matches_kind(term, backend, type) && term.number.value_or(number) == number;
  };
  return std::ranges::any_of(accepted_, matches) && std::ranges::none_of(discarded_, matches);
}

bool device_filter::may_accept(std::string_view backend, device_type type) const {
  const auto matches_some = [&](const pattern& term) { return matches_kind(term, backend, type); };
  const auto matches_all = [&](const pattern& term) { return matches_some(term) && !term.number; };
  return std::ranges::any_of(accepted_, matches_some) &&
         std::ranges::none_of(discarded_, matches_all);
}

}  // namespace spoke::runtime
