#include "runtime/discovery.hpp"

#include <string>

#include "runtime/errors.hpp"
#include "runtime/inventory.hpp"
#include "support/settings.hpp"

namespace spoke::runtime {
namespace {

std::vector<known_backend>& the_backends() {
  static std::vector<known_backend>& instance = *new std::vector(known_backends());
  return instance;
}

device_filter read_filter() {
  return device_filter(text_setting("ONEAPI_DEVICE_SELECTOR").value_or(""),
                       text_setting("SYCL_DEVICE_FILTER").value_or(""));
}

backend::unavailable skipped(const known_backend& owner, const backend::driver& driver,
                             abi::skip_reason reason, const char* cause) {
  if (reason == abi::skip_reason::not_wanted) return {backend::outcome::left_out, cause, ""};
  return {
      reason == abi::skip_reason::crashed ? backend::outcome::crashed : backend::outcome::timed_out,
      cause,
      fmt::format("It can do the same in any program that lists devices. Update the driver{}, "
                  "or set ONEAPI_DEVICE_SELECTOR='!{}:*'.",
                  driver.registration.empty() ? "" : ", take it out of " + driver.registration,
                  name_of(owner))};
}

}  // namespace

const inventory& the_inventory() {
  return at_boundary([]() -> const inventory& {
    static const inventory& instance = *new inventory(the_backends(), read_filter());
    return instance;
  });
}

}  // namespace spoke::runtime

namespace spoke::abi {

list<platform*> platforms() {
  const std::vector<platform*>& found = runtime::the_inventory().platforms();
  return {found.data(), found.size()};
}

list<device*> devices_of_platform(platform* owner) noexcept {
  return {owner->devices.data(), owner->devices.size()};
}

platform* platform_of(device* member) noexcept { return &member->owner; }

std::uint32_t backend_of(platform* which) noexcept { return which->backend_id; }

list<const finding*> findings_of_drivers() {
  const std::vector<const finding*>& found = runtime::the_inventory().drivers();
  return {found.data(), found.size()};
}

list<const finding*> findings_of_devices(const finding* driver) noexcept {
  return {driver->devices.data(), driver->devices.size()};
}

const char* finding_text(const finding* about, finding_fact fact) noexcept {
  // In the order of finding_fact.
  constexpr std::string finding::* texts[] = {
      &finding::backend,      &finding::outcome,      &finding::cause, &finding::remedy,
      &finding::registration, &finding::library,      &finding::note,  &finding::name,
      &finding::label,        &finding::same_hardware};
  const auto index = static_cast<std::size_t>(fact);
  return index < std::size(texts) ? (about->*texts[index]).c_str() : "";
}

device* device_of_finding(const finding* about) noexcept { return about->listed; }

const char* selector_warnings() { return runtime::the_inventory().warnings().c_str(); }

std::size_t count_drivers() {
  return runtime::at_boundary([] {
    std::size_t count = 0;
    for (const runtime::known_backend& each : runtime::the_backends()) count += each.drivers.size();
    return count;
  });
}

void skip_driver(std::size_t number, skip_reason reason, const char* cause) {
  std::size_t next = 0;
  for (runtime::known_backend& owner : runtime::the_backends())
    for (backend::driver& driver : owner.drivers)
      if (next++ == number) {
        driver.load = nullptr;
        driver.start = [problem = runtime::skipped(owner, driver, reason, cause)](
                           auto&) -> std::vector<std::unique_ptr<backend::platform>> {
          throw backend::unavailable(problem);
        };
      }
}

}  // namespace spoke::abi
