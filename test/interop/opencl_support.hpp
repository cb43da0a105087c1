// OpenCL's objects, made through the system's loader before SYCL is first called.
#pragma once

#include <vector>

#include <sycl/backend/opencl.hpp>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace test {

inline constexpr sycl::backend opencl = sycl::backend::opencl;
using ints = std::vector<int>;

class with_opencl : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(clGetPlatformIDs(1, &platform_id, nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platform_id, CL_DEVICE_TYPE_ALL, 1, &device_id, nullptr), CL_SUCCESS);
    native_context = clCreateContext(nullptr, 1, &device_id, nullptr, nullptr, nullptr);
    native_queue = create_queue(0);
    ASSERT_NE(native_queue, nullptr);
  }

  // Whatever SYCL did with them, the handles still work.
  void TearDown() override {
    cl_mem memory = create_memory({1, 2});
    EXPECT_EQ(contents(memory), (ints{1, 2}));
    EXPECT_EQ(clReleaseMemObject(memory), CL_SUCCESS);
    EXPECT_EQ(clReleaseCommandQueue(native_queue), CL_SUCCESS);
    EXPECT_EQ(clReleaseContext(native_context), CL_SUCCESS);
  }

  cl_command_queue create_queue(cl_command_queue_properties flags) const {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return clCreateCommandQueueWithProperties(native_context, device_id, properties, nullptr);
  }

  cl_mem create_memory(ints values) const {
    return clCreateBuffer(native_context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int),
                          values.data(), nullptr);
  }

  ints contents(cl_mem memory) const {
    std::size_t bytes = 0;
    clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    ints values(bytes / sizeof(int));
    EXPECT_EQ(clEnqueueReadBuffer(native_queue, memory, CL_TRUE, 0, bytes, values.data(), 0,
                                  nullptr, nullptr),
              CL_SUCCESS);
    return values;
  }

  sycl::queue adopt_queue() const {
    return sycl::make_queue<opencl>(native_queue, sycl::make_context<opencl>(native_context),
                                    rethrow_first);
  }

  cl_platform_id platform_id = nullptr;
  cl_device_id device_id = nullptr;
  cl_context native_context = nullptr;
  cl_command_queue native_queue = nullptr;
};

}  // namespace test
