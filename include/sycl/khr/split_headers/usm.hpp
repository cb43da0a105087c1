#pragma once

#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>
#include <sycl/version.hpp>
