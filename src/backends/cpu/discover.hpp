#pragma once

#include "backend/device.hpp"

namespace spoke::cpu {

backend::discover_function discover;

}  // namespace spoke::cpu
