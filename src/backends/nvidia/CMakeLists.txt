# What the cuda and opencl backends share, since both run PTX.
add_library(spoke_nvidia STATIC gpu.cpp launch_shape.cpp math_library.cpp)
target_link_libraries(spoke_nvidia PUBLIC spoke_support)

# The math library for machines with no CUDA toolkit.
find_file(SPOKE_LIBCLC_NVPTX nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc)
if(NOT SPOKE_LIBCLC_NVPTX)
  message(NOTICE "Building without libclc (libclc-22 in Debian): math on NVIDIA GPUs will need a "
    "CUDA toolkit's libdevice.")
  return()
endif()
configure_file(${SPOKE_LIBCLC_NVPTX} ${SPOKE_PRIVATE_LIB_DIR}/libclc-nvptx64.bc COPYONLY)
install(FILES ${SPOKE_PRIVATE_LIB_DIR}/libclc-nvptx64.bc DESTINATION lib/spoke)
