#include "runtime/kernels/kernel_report.hpp"

#include <bit>
#include <cstdio>
#include <string>

#include <fmt/core.h>

#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::runtime {
namespace {

std::string launch_text(const kernel_variant& variant) {
  if (variant.kind == launch_kind::single_task) return "single task";
  std::string text = fmt::format("{}-D {}", variant.dimensions,
                                 variant.kind == launch_kind::range ? "range" : "nd_range");
  if (variant.local_size[0] != 0) {
    text += " in groups of ";
    for (unsigned axis = variant.dimensions; axis-- > 0;)
      text += fmt::format("{}{}", variant.local_size[axis], axis != 0 ? "x" : "");
  }
  return text + (variant.small_indices ? ", 32-bit ids" : ", 64-bit ids");
}

std::string facts_text(const compile_request& request) {
  const auto& [about, facts] = request.assumed;
  std::string text;
  const auto add = [&](const std::string& fact) { text += (text.empty() ? "" : ", ") + fact; };
  for (std::uint64_t left = facts.known; left != 0; left &= left - 1) {
    const argument_field field = about.values[std::countr_zero(left)];
    const std::uint64_t bits = facts.values[std::countr_zero(left)];
    const unsigned unused = field.bytes == 1 ? 0 : 64 - 8 * field.bytes;
    const std::int64_t value = static_cast<std::int64_t>(bits << unused) >> unused;
    add(field.has(argument_field::is_range)
            ? fmt::format("range[{}] = {}", request.variant.dimensions - 1 - field.offset, value)
            : fmt::format("byte {} = {}", field.offset, value));
  }
  if (about.pointer_count != 0)
    add(fmt::format("{} of {} pointers do not alias", std::popcount(facts.isolated),
                    about.pointer_count));
  if (facts.aligned != 0)
    add(fmt::format("{} aligned to {} bytes", std::popcount(facts.aligned), assumed_alignment));
  return text;
}

// In one piece, so that the lines of two threads do not mix.
void print(const reported_kernel& kernel, std::string_view summary, std::string_view details) {
  std::string text =
      fmt::format("spoke: kernel '{}' on '{}' ({}): {}\n", kernel.request.source_name,
                  kernel.device.info().name, launch_text(kernel.request.variant), summary);
  for (const std::string_view line : split_and_trim(details, "\n"))
    if (!line.empty()) text += fmt::format("spoke:   {}\n", line);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

bool report_is_on() {
  static const bool is_on = flag_setting("SPOKE_REPORT", false);
  return is_on;
}

void report_code(const reported_kernel& kernel, std::string_view history,
                 const kernel_properties& properties, std::string_view outlook) {
  if (!report_is_on()) return;
  const bool is_cpu = kernel.request.target.format == code_format::cpu_shared_object;
  print(kernel, history,
        fmt::format("{}\n{}{}", is_cpu ? "" : "vectorising is left to the device and its driver",
                    properties.remarks.data(), properties.wanted.empty() ? "" : outlook));
}

void report_variant(const reported_kernel& kernel, std::string_view history,
                    const kernel_properties& properties) {
  if (!report_is_on()) return;
  print(kernel, fmt::format("specialised, {}", history),
        fmt::format("assumes {}\n{}", facts_text(kernel.request), properties.remarks.data()));
}

void report_refusal(const reported_kernel& kernel, std::string_view objection) {
  if (report_is_on()) print(kernel, fmt::format("not specialised: {}", objection), "");
}

}  // namespace spoke::runtime
