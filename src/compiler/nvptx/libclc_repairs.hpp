// libclc_repairs_source.cpp, compiled.
#pragma once

#include <string_view>

namespace spoke::nvptx {

std::string_view libclc_repairs_bitcode();

}  // namespace spoke::nvptx
