// The build makes both from kernels.cl.
#pragma once

#include <string_view>

namespace test {

std::string_view kernels_cl();
std::string_view kernels_spv();

}  // namespace test
