add_library(spoke_backend_cuda STATIC
  block_pool.cpp
  clock.cpp
  context.cpp
  device.cpp
  discover.cpp
  driver.cpp
  fill.cpp
  interop.cpp
  kernel.cpp
  own_allocations.cpp
  result_pages.cpp
  rows.cpp
  staging.cpp
  stream.cpp
  stream_resources.cpp)
target_include_directories(spoke_backend_cuda PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_backend_cuda PUBLIC spoke_nvidia)
