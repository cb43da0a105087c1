#pragma once

#include <memory>

#include "backend/stream.hpp"
#include "backends/cpu/pool.hpp"

namespace spoke::cpu {

std::unique_ptr<backend::stream> make_stream(pool& threads);

}  // namespace spoke::cpu
