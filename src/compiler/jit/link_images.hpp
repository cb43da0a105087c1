// Makes one image of a kernel, the SYCL_EXTERNAL functions that it calls and the values of its
// specialisation constants.
#pragma once

#include <string>
#include <string_view>

#include "support/link_request.hpp"

namespace spoke {

// Returns bitcode in which `entry` needs nothing more.
std::string link_images(const link_request& request, std::string_view entry);

}  // namespace spoke
