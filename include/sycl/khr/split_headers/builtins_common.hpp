#pragma once

#include <sycl/common_functions.hpp>
#include <sycl/version.hpp>
