#pragma once

#include "backend/driver.hpp"

namespace spoke::level_zero {

// A platform for each GPU driver that the loader finds.
std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>& refusals);

}  // namespace spoke::level_zero
