// How a backend's platforms are found, and how it says why some are missing.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "backend/device.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke::backend {

enum class outcome : std::uint8_t {
  loaded,
  left_out,   // by a selector, so it was not started
  duplicate,  // of an earlier registration
  conflict,   // with another version of itself
  missing,
  invalid,  // the registration, or what it names
  failed,
  no_devices,
  unusable,  // it has devices, but none that Spoke can use
  crashed,   // this and the next are seen only from another process
  timed_out
};

// Why a driver gives no platform. The cause is a clause with no full stop, the remedy a sentence.
class unavailable : public error {
 public:
  unavailable(outcome what, std::string why, std::string advice)
      : error(error_kind::runtime, why + ". " + advice),
        result(what),
        cause(std::move(why)),
        remedy(std::move(advice)) {}

  outcome result;
  std::string cause;
  std::string remedy;
};

// Any other message has its cause in its first sentence, and its remedy in the rest.
inline unavailable as_unavailable(const std::exception& reason) {
  if (const auto* known = dynamic_cast<const unavailable*>(&reason)) return *known;
  const std::string message = std::string(reason.what()) + ' ';
  const std::size_t stop = message.find(". ");
  const std::string_view rest = stop == std::string::npos
                                    ? std::string_view()
                                    : trim(std::string_view(message).substr(stop + 1));
  return {outcome::failed, std::string(trim(message.substr(0, stop))),
          rest.empty() ? "Update or reinstall the driver." : std::string(rest)};
}

// A device that its driver offers and Spoke does not list. Worded like `unavailable`.
struct refusal {
  std::string device;
  std::string cause;
  std::string remedy;
};

// One thing to try. Finding it loads nothing.
struct driver {
  std::string registration;  // the file or setting that names it, if any
  std::string library;
  // Called once at most. Throws, preferably `unavailable`, to say why it has no platform.
  std::function<std::vector<std::unique_ptr<platform>>(std::vector<refusal>&)> start;
  // Optional, and called before any driver of the backend starts. It leaves errors to `start`.
  std::function<void()> load{};
};

}  // namespace spoke::backend
