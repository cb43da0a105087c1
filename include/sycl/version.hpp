// The macros that tell a program what this implementation has.
#pragma once

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#ifndef SYCL_EXTERNAL
#define SYCL_EXTERNAL
#endif
#define SYCL_IMPLEMENTATION_SPOKE 1
#define SYCL_FEATURE_SET_FULL 1
#define SYCL_DEVICE_COPYABLE 1

#define SYCL_KHR_DEFAULT_CONTEXT 1

#define SYCL_EXT_ONEAPI_FILTER_SELECTOR 1
