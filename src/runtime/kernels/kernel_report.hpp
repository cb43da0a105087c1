// What SPOKE_REPORT prints. Each function does nothing unless that is on.
#pragma once

#include <string_view>

#include "backend/device.hpp"

namespace spoke::runtime {

// Throws if the setting is wrong.
bool report_is_on();

struct reported_kernel {
  const compile_request& request;
  const backend::device& device;
};

// For code that assumes no facts. `outlook` says what becomes of those that it wants.
void report_code(const reported_kernel& kernel, std::string_view history,
                 const kernel_properties& properties, std::string_view outlook);

void report_variant(const reported_kernel& kernel, std::string_view history,
                    const kernel_properties& properties);

// Says why a hot kernel goes on with its general code.
void report_refusal(const reported_kernel& kernel, std::string_view objection);

}  // namespace spoke::runtime
