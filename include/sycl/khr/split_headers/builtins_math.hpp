#pragma once

#include <sycl/math.hpp>
#include <sycl/math_derived.hpp>
#include <sycl/math_native.hpp>
#include <sycl/math_two_results.hpp>
#include <sycl/version.hpp>
