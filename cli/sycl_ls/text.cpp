#include <algorithm>

#include <fmt/format.h>
#include <sycl/platform.hpp>

#include "report.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::sycl_ls {
namespace {

namespace info = sycl::info::device;
using fact = abi::finding_fact;

// A driver's words may neither break a line nor steer the terminal.
std::string line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text + '\n';
}

std::string_view text_of(const abi::finding* about, fact which) {
  return abi::finding_text(about, which);
}

std::string field(int indent, const char* name, std::string_view value) {
  return value.empty() ? "" : line(fmt::format("{:{}}{:16}: {}", "", indent, name, value));
}

std::string details(const listed_device& each) {
  constexpr int mebibyte_bits = 20;
  const sycl::device& device = each.device;
  const auto sizes = device.get_info<info::max_work_item_sizes<3>>();
  std::vector<const char*> aspects;
  for (const sycl::aspect aspect : device.get_info<info::aspects>())
    aspects.push_back(sycl::detail::aspect_names[static_cast<int>(aspect)]);
  const std::pair<const char*, std::string> rows[] = {
      {"Vendor", device.get_info<info::vendor>()},
      {"Library", abi::finding_text(each.driver, fact::library)},
      {"Compute units", fmt::to_string(device.get_info<info::max_compute_units>())},
      {"Global memory",
       fmt::format("{} MiB", device.get_info<info::global_mem_size>() >> mebibyte_bits)},
      {"Local memory", fmt::format("{} bytes", device.get_info<info::local_mem_size>())},
      {"Work-group size",
       fmt::format("{} ({} x {} x {})", device.get_info<info::max_work_group_size>(), sizes[0],
                   sizes[1], sizes[2])},
      {"Sub-group sizes", fmt::to_string(fmt::join(device.get_info<info::sub_group_sizes>(), " "))},
      {"Aspects", fmt::to_string(fmt::join(aspects, " "))},
      {"Default device", each.is_default ? "yes" : "no"}};
  std::string text;
  for (const auto& [name, value] : rows) text += field(2, name, value);
  return text;
}

std::string explain_device(const abi::finding* about, const abi::finding* driver) {
  const std::string_view label = text_of(about, fact::label);
  std::string text =
      line(fmt::format("  {}{}: {}", label.empty() ? "" : fmt::format("[{}] ", label),
                       text_of(about, fact::name), text_of(about, fact::outcome)));
  if (text_of(about, fact::cause) != text_of(driver, fact::cause))
    text += field(4, "Cause", text_of(about, fact::cause)) +
            field(4, "Remedy", text_of(about, fact::remedy));
  if (const std::string_view others = text_of(about, fact::same_hardware); !others.empty())
    text += field(4, "Note", fmt::format("the same hardware as {}", others));
  return text;
}

std::string explain_driver(const abi::finding* driver) {
  std::string text =
      line(fmt::format("{}: {}", text_of(driver, fact::backend), text_of(driver, fact::outcome)));
  constexpr std::pair<const char*, fact> rows[] = {{"Registration", fact::registration},
                                                   {"Library", fact::library},
                                                   {"Cause", fact::cause},
                                                   {"Remedy", fact::remedy},
                                                   {"Note", fact::note}};
  for (const auto& [name, which] : rows) text += field(2, name, text_of(driver, which));
  for (const abi::finding* device : abi::findings_of_devices(driver))
    text += explain_device(device, driver);
  return text;
}

// Not to have a driver at all, or none of its hardware, is normal.
std::string notice_of(const abi::finding* driver) {
  const std::string_view outcome = text_of(driver, fact::outcome);
  const std::string_view registration = text_of(driver, fact::registration);
  const std::string_view library = text_of(driver, fact::library);
  if (!text_of(driver, fact::note).empty())
    return line(fmt::format("INFO: {}.", text_of(driver, fact::note)));
  const bool is_absent = outcome == "missing" && (registration.empty() || library.empty());
  if (is_absent || outcome == "loaded" || outcome == "left out" || outcome == "duplicate" ||
      outcome == "no devices")
    return "";
  return line(fmt::format("WARNING: {} has no device from {}: {}. See sycl-ls --explain.",
                          text_of(driver, fact::backend), library.empty() ? registration : library,
                          text_of(driver, fact::cause)));
}

}  // namespace

std::string notices(const options& wanted) {
  std::string text;
  if (const char* setting = setting_in_force())
    text += line(fmt::format("INFO: Output filtered by {}, which is set to {}.", setting,
                             *text_setting(setting))) +
            "To see device numbers, use the --ignore-device-selectors option.\n";
  for (const std::string_view warning : split_and_trim(abi::selector_warnings(), "\n"))
    if (!warning.empty()) text += line(fmt::format("WARNING: {}", warning));
  if (!wanted.explain)
    for (const abi::finding* driver : abi::findings_of_drivers()) text += notice_of(driver);
  return text.empty() ? text : text + '\n';
}

std::string as_text(const std::vector<listed_device>& devices, const options& wanted) {
  std::string text;
  for (const listed_device& each : devices) {
    const sycl::device& device = each.device;
    text += line(fmt::format(
        "[{}:{}]{} {}, {} {} [{}]", text_of(each.finding, fact::backend), type_of(device),
        setting_in_force() != nullptr ? ""
                                      : fmt::format("[{}]", text_of(each.finding, fact::label)),
        device.get_platform().get_info<sycl::info::platform::name>(), device.get_info<info::name>(),
        device.get_info<info::version>(), device.get_info<info::driver_version>()));
    if (wanted.verbose) text += details(each);
    if (each.check != nullptr)
      text += field(2, "Check", (each.check->success ? "passed: " : "FAILED: ") + each.check->text);
  }
  if (wanted.explain)
    for (const abi::finding* driver : abi::findings_of_drivers())
      text += '\n' + explain_driver(driver);
  return text;
}

}  // namespace spoke::sycl_ls
