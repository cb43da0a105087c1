// Stands in for the backend where Level Zero's headers are missing, and says so.
#include "backends/level_zero/platform.hpp"

namespace spoke::level_zero {

std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>&) {
  throw backend::unavailable(
      backend::outcome::missing, "this Spoke was built without Level Zero's headers",
      "Use the GPU through OpenCL, or install the headers (libze-dev) and build Spoke again.");
}

}  // namespace spoke::level_zero
