#pragma once

#include <sycl/functional.hpp>
#include <sycl/version.hpp>
