// DPC++'s path for what is in another header.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
