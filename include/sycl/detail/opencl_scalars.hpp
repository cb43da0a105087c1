// OpenCL's own scalar types, which programs count on getting from <sycl/sycl.hpp>. They agree with
// <CL/cl.h>, so that may come before or after. Its `cl_half` would clash with `sycl::cl_half`.
#pragma once

#include <sycl/aliases.hpp>

using cl_char = sycl::opencl::cl_char;
using cl_uchar = sycl::opencl::cl_uchar;
using cl_short = sycl::opencl::cl_short;
using cl_ushort = sycl::opencl::cl_ushort;
using cl_int = sycl::opencl::cl_int;
using cl_uint = sycl::opencl::cl_uint;
using cl_long = sycl::opencl::cl_long;
using cl_ulong = sycl::opencl::cl_ulong;
using cl_float = sycl::opencl::cl_float;
using cl_double = sycl::opencl::cl_double;
using cl_bool = cl_uint;
