// What became of each driver and device when they were listed. This is what sycl-ls reports.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/devices.hpp>

namespace spoke::abi {

// About a driver or a device. It lives until the process ends.
struct finding;

enum class finding_fact : std::uint32_t {
  backend,
  outcome,  // a word or two; "loaded" or "listed" if all is well
  cause,    // a clause with no full stop
  remedy,
  registration,  // of a driver: the file or setting that names it
  library,
  note,
  name,          // of a device
  label,         // as in "opencl:1"
  same_hardware  // the labels of other devices, with ", " between them
};

SPOKE_EXPORT list<const finding*> findings_of_drivers();
SPOKE_EXPORT list<const finding*> findings_of_devices(const finding* driver) noexcept;
// Empty if it does not apply.
SPOKE_EXPORT const char* finding_text(const finding*, finding_fact) noexcept;
// Null unless the finding is about a device that programs see.
SPOKE_EXPORT device* device_of_finding(const finding*) noexcept;

// A line for each part of the selection settings that has no effect.
SPOKE_EXPORT const char* selector_warnings();

// These two load nothing, and so serve to probe drivers from other processes. Drivers are numbered
// as in findings_of_drivers. Once devices have been listed, skipping has no effect.
enum class skip_reason : std::uint32_t { not_wanted, crashed, timed_out };
SPOKE_EXPORT std::size_t count_drivers();
SPOKE_EXPORT void skip_driver(std::size_t number, skip_reason, const char* cause);

}  // namespace spoke::abi
