#pragma once

#include "backend/device.hpp"

namespace spoke::cuda {

backend::discover_function discover;

}  // namespace spoke::cuda
