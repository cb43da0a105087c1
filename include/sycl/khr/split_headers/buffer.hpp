#pragma once

#include <sycl/buffer.hpp>
#include <sycl/version.hpp>
