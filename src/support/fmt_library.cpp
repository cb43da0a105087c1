// The compiled part of {fmt}. Its shared library would be one more thing to install, and its
// header-only form adds seconds to every file, so only this file uses that form.
#ifndef FMT_HEADER_ONLY
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace {

// Inline functions are emitted only if something refers to them.
[[gnu::used]] constexpr std::string (*format)(fmt::string_view, fmt::format_args) = fmt::vformat;
[[gnu::used]] constexpr auto* refuse = fmt::detail::throw_format_error;
[[gnu::used]] constexpr auto* fail = fmt::detail::assert_fail;

}  // namespace
#endif
