#pragma once

#include <sycl/sycl.hpp>

extern sycl::ext::oneapi::experimental::device_global<int> shared_counter;

// Also counts in a variable that only its own file has, and returns that count.
SYCL_EXTERNAL int add_to_shared_counter(int amount);
