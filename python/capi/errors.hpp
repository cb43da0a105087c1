// Turns exceptions into the thread's last error, so that none leaves the C API.
#pragma once

#include <exception>
#include <string_view>
#include <type_traits>

namespace spoke::capi {

// Makes the exception in flight the last error, and logs it if that was asked for.
void record_current_error(std::string_view function) noexcept;

// Returns what `body` returns, or `failed`.
template <typename Result, typename Body>
Result guarded_or(Result failed, const Body& body,
                  const char* function = __builtin_FUNCTION()) noexcept {
  try {
    return body();
  } catch (...) {
    record_current_error(function);
    return failed;
  }
}

// The same, where failure is null, 0, false or nothing.
template <typename Body>
auto guarded(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    return body();
  } catch (...) {
    record_current_error(function);
    return std::invoke_result_t<Body>();
  }
}

// A copy for DPCTLCString_Delete.
const char* give_text(std::string_view text);

}  // namespace spoke::capi
