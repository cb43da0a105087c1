#pragma once

#include <sycl/half_type.hpp>
#include <sycl/version.hpp>
