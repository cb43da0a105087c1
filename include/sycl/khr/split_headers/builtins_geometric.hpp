#pragma once

#include <sycl/geometric_functions.hpp>
#include <sycl/version.hpp>
