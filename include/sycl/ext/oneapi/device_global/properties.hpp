// DPC++'s path for what is in another header.
#pragma once

#include <sycl/ext/oneapi/device_global/device_global.hpp>
