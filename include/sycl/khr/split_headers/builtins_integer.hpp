#pragma once

#include <sycl/common_functions.hpp>  // for clamp, max and min
#include <sycl/integer_functions.hpp>
#include <sycl/version.hpp>
