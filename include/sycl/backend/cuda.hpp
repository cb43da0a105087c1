// The names of CUDA's handles, for a program that does not include <cuda.h>.
#pragma once

#include <sycl/interop.hpp>

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = CUctx_st*;
using CUstream = CUstream_st*;
using CUevent = CUevent_st*;
