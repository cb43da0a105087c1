#pragma once

#include <sycl/interop_handle.hpp>
#include <sycl/version.hpp>
