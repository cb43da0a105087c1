// Choosing a device, and saying what was asked for when there is none.
#include <algorithm>
#include <string>
#include <utility>

#include <sycl/aspect.hpp>

#include "runtime/errors.hpp"
#include "runtime/inventory.hpp"

namespace spoke::runtime {
namespace {

// Where the standard selectors say what they want, while this thread selects a device.
thread_local std::string* request = nullptr;

// A selector may itself select a device.
class request_scope {
 public:
  request_scope() : outer_(std::exchange(request, &text)) {}
  ~request_scope() { request = outer_; }
  request_scope(const request_scope&) = delete;
  request_scope& operator=(const request_scope&) = delete;

  std::string text;

 private:
  std::string* outer_;
};

int preference(abi::device* device) {
  return static_cast<int>(abi::device_number(device, abi::number_fact::preference));
}

std::string describe_aspects(const char* preposition, abi::list<std::uint32_t> aspects) {
  using sycl::detail::aspect_names;
  std::string text;
  for (const std::uint32_t aspect : aspects)
    text += fmt::format(" {} aspect::{}", text.empty() ? preposition : "and",
                        aspect < std::size(aspect_names) ? aspect_names[aspect] : "unknown");
  return text;
}

// Here a number counts the listed devices that match the pattern's other fields.
bool matches(const device_pattern& pattern, const abi::device* candidate) {
  std::size_t number = 0;
  for (const abi::platform* owner : abi::platforms())
    for (const abi::device* each : owner->devices) {
      const device_label label{sycl::detail::backend_names[owner->backend_id], each->info.type,
                               number};
      if (each == candidate) return pattern.matches(label);
      if (pattern.matches_kind(label)) ++number;
    }
  return false;
}

std::vector<device_pattern> parse_for_selector(const char* filter) {
  try {
    return parse_filter_list(filter);
  } catch (const error& problem) {
    fail(error_kind::runtime, "the filter_selector '{}' is malformed: {}", filter, problem.what());
  }
}

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

int score_by_aspects(device* candidate, list<std::uint32_t> required, list<std::uint32_t> denied) {
  const std::uint64_t aspects = device_number(candidate, number_fact::aspects);
  const auto has = [&](std::uint32_t bit) { return bit < 64 && (aspects >> bit & 1) != 0; };
  if (std::ranges::all_of(required, has) && std::ranges::none_of(denied, has))
    return runtime::preference(candidate);
  if (runtime::request != nullptr)
    *runtime::request = "a device" + runtime::describe_aspects("with", required) +
                        runtime::describe_aspects("without", denied);
  return -1;
}

int score_by_filter(device* candidate, const char* filter) {
  return runtime::at_boundary([&] {
    for (const runtime::device_pattern& pattern : runtime::parse_for_selector(filter))
      if (candidate != nullptr && runtime::matches(pattern, candidate))
        return runtime::preference(candidate);
    if (runtime::request != nullptr) *runtime::request = fmt::format("'{}'", filter);
    return -1;
  });
}

device* select_device(int (*score)(const void*, device*), const void* selector) {
  runtime::request_scope request;
  device* best = nullptr;
  int best_score = -1;
  for (platform* owner : platforms())
    for (device* candidate : owner->devices)
      if (const int points = score(selector, candidate); points > best_score) {
        best = candidate;
        best_score = points;
      }
  if (best == nullptr)
    runtime::at_boundary([&] {
      fail(error_kind::runtime,
           "no device matches the selector{}.{}\n  'sycl-ls --explain' says what to do about each.",
           request.text.empty() ? "" : ", which asks for " + request.text,
           runtime::the_inventory().account());
    });
  return best;
}

}  // namespace spoke::abi
