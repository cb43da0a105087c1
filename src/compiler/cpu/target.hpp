#pragma once

#include "compiler/jit/target.hpp"

namespace spoke {

const target& cpu_target();

}  // namespace spoke
