#pragma once

#include <sycl/context.hpp>
#include <sycl/version.hpp>
