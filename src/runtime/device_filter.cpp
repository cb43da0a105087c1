#include "runtime/device_filter.hpp"

#include <algorithm>
#include <charconv>

#include <sycl/backend.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke::runtime {
namespace {

using backend::device_type;

constexpr const char* backend_words = "native_cpu, cuda, opencl, level_zero, hip";

std::optional<std::string_view> backend_named(std::string_view word) {
  constexpr std::string_view old_prefix = "ext_oneapi_";
  std::string name = lower_case(word);
  if (name.starts_with(old_prefix)) name.erase(0, old_prefix.size());
  if (name == "host") return "native_cpu";
  for (const std::string_view known : sycl::detail::backend_names)
    if (name == known) return known;
  return std::nullopt;
}

std::optional<device_type> type_named(std::string_view word) {
  const std::string name = lower_case(word);
  if (name == "cpu") return device_type::cpu;
  if (name == "gpu") return device_type::gpu;
  if (name == "fpga" || name == "acc" || name == "accelerator") return device_type::accelerator;
  return std::nullopt;
}

std::optional<std::size_t> number_named(std::string_view word) {
  std::size_t number = 0;
  const auto [end, problem] = std::from_chars(word.data(), word.data() + word.size(), number);
  return problem == std::errc() && end == word.data() + word.size() ? std::optional(number)
                                                                    : std::nullopt;
}

// Up to three levels, each a number or `*`, and no number after a `*`.
bool names_sub_devices(const std::vector<std::string_view>& levels) {
  const auto wildcards = std::find_if_not(levels.begin(), levels.end(), number_named);
  return levels.size() <= 3 &&
         std::all_of(wildcards, levels.end(), [](std::string_view level) { return level == "*"; });
}

void parse_device(std::string_view word, device_pattern& result) {
  const std::vector<std::string_view> levels = split_and_trim(word, ".");
  if (levels.size() > 1 && !names_sub_devices(levels))
    fail(error_kind::invalid,
         "'{}' does not name sub-devices. Use two or three numbers, of which the last ones may be "
         "*, as in 0.1, 0.* or *.*.*.",
         word);
  result.type = type_named(levels[0]);
  result.number = number_named(levels[0]);
  for (std::size_t i = 1; i < levels.size(); ++i) result.path.push_back(number_named(levels[i]));
  if (!result.type && !result.number && levels[0] != "*")
    fail(error_kind::invalid,
         "'{}' is not a device. Use cpu, gpu, fpga (or acc), * or a number that sycl-ls shows.",
         word);
}

// sycl-ls prints `[opencl:cpu][opencl:0]`, of which the last label says most.
std::string_view without_brackets(std::string_view term) {
  if (!term.starts_with('[') || !term.ends_with(']')) return term;
  term.remove_suffix(1);
  return term.substr(term.rfind('[') + 1);
}

device_pattern parse_filter(std::string_view filter) {
  device_pattern result;
  result.text = filter;
  const std::vector<std::string_view> fields = split_and_trim(without_brackets(filter), ":");
  const auto set = [&](auto& field, const auto& value) {
    if (!value) return false;
    if (field && field != value)
      fail(error_kind::invalid,
           "'{}' names two backends, types or numbers. Put a comma between alternatives.", filter);
    field = value;
    return true;
  };
  for (const std::string_view word : fields)
    if (word != "*" && !set(result.backend, backend_named(word)) &&
        !set(result.type, type_named(word)) && !set(result.number, number_named(word)))
      fail(error_kind::invalid,
           "'{}' is not a backend, a device type or a number. The backends are {}; the types are "
           "cpu, gpu and accelerator (or acc or fpga).",
           word, backend_words);
  return result;
}

}  // namespace

bool device_pattern::matches_kind(const device_label& device) const {
  return backend.value_or(device.backend) == device.backend &&
         type.value_or(device.type) == device.type;
}

bool device_pattern::matches(const device_label& device) const {
  return path.size() == device.path.size() && agrees_with(device);
}

bool device_pattern::agrees_with(const device_label& device) const {
  for (std::size_t i = 0; i < std::min(path.size(), device.path.size()); ++i)
    if (path[i].value_or(device.path[i]) != device.path[i]) return false;
  return matches_kind(device) && number.value_or(device.number) == device.number;
}

std::vector<device_pattern> parse_filter_list(std::string_view text) {
  std::vector<device_pattern> patterns;
  for (const std::string_view filter : split_and_trim(unquote(text), ","))
    if (!filter.empty()) patterns.push_back(parse_filter(filter));
  if (patterns.empty())
    fail(error_kind::invalid, "it is empty. Write, for example, gpu or opencl:cpu:0.");
  return patterns;
}

device_filter::device_filter(std::string_view selector, std::string_view older_filter) {
  selector = unquote(selector);
  older_filter = unquote(older_filter);
  try {
    if (!selector.empty()) {
      setting_ = "ONEAPI_DEVICE_SELECTOR";
      value_ = selector;
      overrides_older_filter_ = !older_filter.empty();
      for (const std::string_view term : split_and_trim(selector, ";"))
        if (!term.empty()) add_term(term);
    } else if (!older_filter.empty()) {
      setting_ = "SYCL_DEVICE_FILTER";
      value_ = older_filter;
      accepted_ = parse_filter_list(older_filter);
    }
  } catch (const error& problem) {
    fail(problem.kind(), "{} is '{}': {}", setting_, value_, problem.what());
  }
  if (accepted_.empty()) accepted_.emplace_back();
}

void device_filter::add_term(std::string_view term) {
  const bool discards = term.starts_with('!');
  if (!discards && !discarded_.empty())
    fail(error_kind::invalid, "'{}' follows a term that starts with '!'. Put those terms last.",
         term);
  const std::vector<std::string_view> sides =
      split_and_trim(without_brackets(trim(term.substr(discards ? 1 : 0))), ":");
  const std::optional<std::string_view> backend = backend_named(sides[0]);
  if (!backend && sides[0] != "*")
    fail(error_kind::invalid,
         "'{}' is not a backend. Use {} or *, then a colon and the devices, as in *:gpu.", sides[0],
         backend_words);
  if (sides.size() != 2 || sides[1].empty())
    fail(error_kind::invalid,
         "'{}' does not have the form backend:devices. Write, for example, cuda:*, *:cpu or "
         "cuda:0,1, with ';' between terms.",
         term);
  for (const std::string_view word : split_and_trim(sides[1], ",")) {
    device_pattern& added = (discards ? discarded_ : accepted_).emplace_back();
    added.text = fmt::format("{}{}:{}", discards ? "!" : "", sides[0], word);
    added.backend = backend;
    parse_device(word, added);
  }
}

std::string device_filter::not_selected() const {
  return fmt::format("no term of {}='{}' selects it", setting_, value_);
}

std::string device_filter::discarded_by(const device_pattern& term) const {
  return fmt::format("the term '{}' of {} discards it", term.text, setting_);
}

std::optional<std::string> device_filter::objection(const device_label& device) const {
  const auto matches = [&](const device_pattern& term) { return term.matches(device); };
  const auto covers = [&](const device_pattern& term) {
    return term.path.size() <= device.path.size() && term.agrees_with(device);
  };
  if (const auto term = std::ranges::find_if(discarded_, covers); term != discarded_.end())
    return discarded_by(*term);
  if (std::ranges::none_of(accepted_, matches)) return not_selected();
  return std::nullopt;
}

bool device_filter::looks_inside(const device_label& device) const {
  return std::ranges::any_of(accepted_, [&](const device_pattern& term) {
    return term.path.size() > device.path.size() && term.agrees_with(device);
  });
}

std::optional<std::string> device_filter::objection(std::string_view backend,
                                                    std::optional<device_type> type) const {
  std::optional<std::string> reason;
  for (const device_type each : {device_type::cpu, device_type::gpu, device_type::accelerator}) {
    if (type.value_or(each) != each) continue;
    const auto matches_some = [&](const device_pattern& term) {
      return term.matches_kind({backend, each, 0});
    };
    if (std::ranges::none_of(accepted_, matches_some)) continue;
    const auto term = std::ranges::find_if(discarded_, [&](const device_pattern& term) {
      return matches_some(term) && !term.number && term.path.empty();
    });
    if (term == discarded_.end()) return std::nullopt;
    reason = discarded_by(*term);
  }
  return reason.value_or(not_selected());
}

std::vector<std::string> device_filter::warnings(std::span<const device_label> devices) const {
  std::vector<std::string> found;
  if (overrides_older_filter_)
    found.emplace_back("SYCL_DEVICE_FILTER is ignored, because ONEAPI_DEVICE_SELECTOR is set.");
  for (const device_pattern& term : accepted_)
    if (!term.text.empty() &&
        std::ranges::none_of(devices, [&](const device_label& each) { return term.matches(each); }))
      found.push_back(fmt::format("The term '{}' of {} matches no device{}.", term.text, setting_,
                                  term.path.empty()
                                      ? ""
                                      : ": none has sub-devices there, along an affinity domain. "
                                        "Leave out the dot and what follows"));
  return found;
}

}  // namespace spoke::runtime
