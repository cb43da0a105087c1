// What sycl-ls prints. These functions list devices, so only a child process calls them.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <sycl/abi/discovery.hpp>
#include <sycl/device.hpp>

#include "child.hpp"

namespace spoke::sycl_ls {

struct options {
  bool verbose = false;
  bool json = false;
  bool explain = false;
  bool check = false;
  std::chrono::seconds time_limit{20};  // for one driver to start
};

// In the order in which they take effect.
inline constexpr const char* selector_settings[] = {"ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER"};

// The first of them that is set, or null.
const char* setting_in_force();

struct listed_device {
  sycl::device device;
  const abi::finding* finding;
  const abi::finding* driver;
  const answer* check;  // null if it was not checked
  bool is_default;
};

// `checks` is empty, or has an answer for each device.
std::vector<listed_device> listed_devices(const std::vector<answer>& checks);

// As selectors spell it.
const char* type_of(const sycl::device& device);

// For standard error: what a reader of the plain list could otherwise miss.
std::string notices(const options& wanted);

std::string as_text(const std::vector<listed_device>& devices, const options& wanted);
std::string as_json(const std::vector<listed_device>& devices);

}  // namespace spoke::sycl_ls
