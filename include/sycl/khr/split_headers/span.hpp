#pragma once

#include <sycl/span.hpp>
#include <sycl/version.hpp>
