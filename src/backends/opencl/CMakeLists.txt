add_library(spoke_backend_opencl STATIC
  clock.cpp
  context.cpp
  context_interop.cpp
  device.cpp
  driver.cpp
  exit_watch.cpp
  handles.cpp
  kernel.cpp
  memory_object.cpp
  memory_support.cpp
  native_context.cpp
  native_kernel.cpp
  native_objects.cpp
  nvidia_fills.cpp
  nvidia_memory.cpp
  partition.cpp
  platform.cpp
  program.cpp
  stream.cpp
  stream_interop.cpp
  stream_resources.cpp
  svm_memory.cpp
  usm_memory.cpp)
target_include_directories(spoke_backend_opencl PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_backend_opencl PUBLIC spoke_nvidia spoke_opencl_icd spoke_spirv_backend)
