#pragma once

#include <sycl/backend.hpp>
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/interop.hpp>
#include <sycl/version.hpp>
