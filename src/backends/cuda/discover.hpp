#pragma once

#include "backend/driver.hpp"

namespace spoke::cuda {

// See backend::driver::start.
std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>& refusals);

}  // namespace spoke::cuda
