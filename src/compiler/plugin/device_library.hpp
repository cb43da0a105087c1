// device_library_source.cpp, compiled.
#pragma once

#include <string_view>

namespace spoke::plugin {

std::string_view device_library_bitcode();

}  // namespace spoke::plugin
