// inline_math_source.cpp, compiled.
#pragma once

#include <string_view>

namespace spoke::cpu {

std::string_view inline_math_bitcode();

}  // namespace spoke::cpu
