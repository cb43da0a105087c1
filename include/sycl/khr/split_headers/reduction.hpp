#pragma once

#include <sycl/khr/split_headers/functional.hpp>
#include <sycl/reducer.hpp>
#include <sycl/reduction.hpp>
#include <sycl/version.hpp>
