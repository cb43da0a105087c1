#include <nlohmann/json.hpp>
#include <sycl/platform.hpp>

#include "report.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::sycl_ls {
namespace {

namespace info = sycl::info::device;
using fact = abi::finding_fact;
using json = nlohmann::ordered_json;

json parts_of(std::string_view text, std::string_view separator) {
  json parts = json::array();
  for (const std::string_view part : split_and_trim(text, separator))
    if (!part.empty()) parts.push_back(part);
  return parts;
}

// What does not apply is null.
json object_of(const abi::finding* about,
               std::initializer_list<std::pair<const char*, fact>> members) {
  json object = json::object();
  for (const auto& [key, which] : members) {
    const std::string_view text = abi::finding_text(about, which);
    object[key] = text.empty() ? json() : json(text);
  }
  return object;
}

json describe_device(const listed_device& each) {
  const sycl::device& device = each.device;
  const auto sizes = device.get_info<info::max_work_item_sizes<3>>();
  json object = object_of(each.finding, {{"label", fact::label}, {"backend", fact::backend}});
  object["type"] = type_of(device);
  object["name"] = device.get_info<info::name>();
  object["vendor"] = device.get_info<info::vendor>();
  object["version"] = device.get_info<info::version>();
  object["driver_version"] = device.get_info<info::driver_version>();
  object["platform"] = device.get_platform().get_info<sycl::info::platform::name>();
  object["default"] = each.is_default;
  object["same_hardware"] = parts_of(abi::finding_text(each.finding, fact::same_hardware), ",");
  object["max_compute_units"] = device.get_info<info::max_compute_units>();
  object["global_mem_size"] = device.get_info<info::global_mem_size>();
  object["local_mem_size"] = device.get_info<info::local_mem_size>();
  object["max_work_group_size"] = device.get_info<info::max_work_group_size>();
  object["max_work_item_sizes"] = {sizes[0], sizes[1], sizes[2]};
  object["sub_group_sizes"] = device.get_info<info::sub_group_sizes>();
  json& aspects = object["aspects"] = json::array();
  for (const sycl::aspect aspect : device.get_info<info::aspects>())
    aspects.push_back(sycl::detail::aspect_names[static_cast<int>(aspect)]);
  if (each.check != nullptr)
    object["check"] = {{"passed", each.check->success}, {"message", each.check->text}};
  return object;
}

json describe_driver(const abi::finding* driver) {
  json object = object_of(driver, {{"backend", fact::backend},
                                   {"registration", fact::registration},
                                   {"library", fact::library},
                                   {"outcome", fact::outcome},
                                   {"cause", fact::cause},
                                   {"remedy", fact::remedy},
                                   {"note", fact::note}});
  json& devices = object["devices"] = json::array();
  for (const abi::finding* device : abi::findings_of_devices(driver))
    devices.push_back(object_of(device, {{"label", fact::label},
                                         {"name", fact::name},
                                         {"outcome", fact::outcome},
                                         {"cause", fact::cause},
                                         {"remedy", fact::remedy}}));
  return object;
}

}  // namespace

std::string as_json(const std::vector<listed_device>& devices) {
  json report = {{"version", SPOKE_VERSION},
                 {"selector", nullptr},
                 {"warnings", parts_of(abi::selector_warnings(), "\n")},
                 {"devices", json::array()},
                 {"drivers", json::array()}};
  if (const char* setting = setting_in_force())
    report["selector"] = {{"setting", setting}, {"value", *text_setting(setting)}};
  for (const listed_device& each : devices) report["devices"].push_back(describe_device(each));
  for (const abi::finding* driver : abi::findings_of_drivers())
    report["drivers"].push_back(describe_driver(driver));
  // Names and paths need not be UTF-8.
  return report.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace spoke::sycl_ls
