#pragma once

#include "backend/device.hpp"

namespace spoke::cpu {

std::vector<std::unique_ptr<backend::platform>> discover();

}  // namespace spoke::cpu
