#pragma once

#include <string_view>

namespace spoke::importer {

// library_source.cpp, compiled when Spoke was built.
std::string_view library_bitcode();

}  // namespace spoke::importer
