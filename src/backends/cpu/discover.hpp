#pragma once

#include <optional>
#include <string>

#include "backend/device.hpp"
#include "backend/named_target.hpp"

namespace spoke::cpu {

std::vector<std::unique_ptr<backend::platform>> discover();

// Nothing unless `name` is an instruction set, such as "x86-64-v3" or "avx2".
std::optional<backend::named_target> target_named(const std::string& name);

}  // namespace spoke::cpu
