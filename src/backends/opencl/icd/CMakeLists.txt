find_path(SPOKE_OPENCL_INCLUDE_DIR CL/cl_icd.h REQUIRED)

add_library(spoke_opencl_icd STATIC dispatch.cpp library.cpp platform.cpp registrations.cpp)
target_include_directories(spoke_opencl_icd SYSTEM PUBLIC ${SPOKE_OPENCL_INCLUDE_DIR})
target_compile_definitions(spoke_opencl_icd PUBLIC CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(spoke_opencl_icd PUBLIC spoke_support)
