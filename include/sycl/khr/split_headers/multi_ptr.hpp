#pragma once

#include <sycl/multi_ptr.hpp>
#include <sycl/version.hpp>
