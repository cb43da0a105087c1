#pragma once

#include <sycl/h_item.hpp>
#include <sycl/private_memory.hpp>
#include <sycl/version.hpp>
