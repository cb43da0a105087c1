// The counterparts of CUDA's intrinsics that programs ported from it call.
#pragma once

#include <sycl/ext/intel/math/conversions.hpp>
#include <sycl/ext/intel/math/halves.hpp>
#include <sycl/ext/intel/math/integers.hpp>
#include <sycl/ext/intel/math/packed_integers.hpp>
#include <sycl/ext/intel/math/reals.hpp>
