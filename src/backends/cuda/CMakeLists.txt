add_library(spoke_backend_cuda STATIC
  clock.cpp
  context.cpp
  device.cpp
  discover.cpp
  driver.cpp
  fill.cpp
  kernel.cpp
  launch_shape.cpp
  math_library.cpp
  result_pages.cpp
  stream.cpp
  stream_resources.cpp)
target_include_directories(spoke_backend_cuda PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_backend_cuda PUBLIC spoke_support)

# The math library for machines with no CUDA toolkit.
find_file(SPOKE_LIBCLC_NVPTX nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc REQUIRED)
configure_file(${SPOKE_LIBCLC_NVPTX} ${SPOKE_PRIVATE_LIB_DIR}/libclc-nvptx64.bc COPYONLY)
install(FILES ${SPOKE_PRIVATE_LIB_DIR}/libclc-nvptx64.bc DESTINATION lib/spoke)
