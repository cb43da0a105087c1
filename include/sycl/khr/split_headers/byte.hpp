#pragma once

#include <sycl/byte.hpp>
#include <sycl/version.hpp>
