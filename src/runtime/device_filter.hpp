// The texts that select devices: ONEAPI_DEVICE_SELECTOR, SYCL_DEVICE_FILTER and filter_selector's.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/device.hpp"

namespace spoke::runtime {

// What a text can tell of a device.
struct device_label {
  std::string_view backend;
  backend::device_type type;
  std::size_t number;               // within the backend
  std::vector<std::size_t> path{};  // of a sub-device: its place at each level below that
};

// What is absent matches everything.
struct device_pattern {
  std::string text;
  std::optional<std::string_view> backend;
  std::optional<backend::device_type> type;
  std::optional<std::size_t> number;
  std::vector<std::optional<std::size_t>> path;

  bool matches_kind(const device_label& device) const;
  bool matches(const device_label& device) const;
  // As far down as both go.
  bool agrees_with(const device_label& device) const;
};

// Reads `backend:type:number,...`, where each field is optional. Throws on a malformed text.
std::vector<device_pattern> parse_filter_list(std::string_view text);

class device_filter {
 public:
  // Take the values of ONEAPI_DEVICE_SELECTOR and SYCL_DEVICE_FILTER; the first that is not blank
  // counts. Throws on a malformed one.
  explicit device_filter(std::string_view selector, std::string_view older_filter = "");

  // Why the device is hidden, if it is.
  std::optional<std::string> objection(const device_label& device) const;

  // Whether a term may select some of its sub-devices.
  bool looks_inside(const device_label& device) const;

  // The same as for a device, if it holds for every device of the backend. `type` is that of all of
  // them, if known.
  std::optional<std::string> objection(std::string_view backend,
                                       std::optional<backend::device_type> type) const;

  // Sentences about what has no effect, given all the devices that there are.
  std::vector<std::string> warnings(std::span<const device_label> devices) const;

  // The setting in force and its value; both are empty if there is none.
  const std::string& setting() const { return setting_; }
  const std::string& value() const { return value_; }

 private:
  void add_term(std::string_view term);
  std::string not_selected() const;
  std::string discarded_by(const device_pattern& term) const;

  std::string setting_;
  std::string value_;
  bool overrides_older_filter_ = false;
  std::vector<device_pattern> accepted_;
  std::vector<device_pattern> discarded_;
};

}  // namespace spoke::runtime
