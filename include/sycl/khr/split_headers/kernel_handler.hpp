#pragma once

#include <sycl/kernel_handler.hpp>
#include <sycl/version.hpp>
