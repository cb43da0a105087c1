#pragma once

#include <optional>
#include <string>

#include "backend/driver.hpp"
#include "backend/named_target.hpp"

namespace spoke::cuda {

// See backend::driver::start.
std::vector<std::unique_ptr<backend::platform>> discover(std::vector<backend::refusal>& refusals);

// Nothing unless `name` is an architecture, such as "sm_90".
std::optional<backend::named_target> target_named(const std::string& name);

}  // namespace spoke::cuda
