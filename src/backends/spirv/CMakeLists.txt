# What the opencl and level_zero backends share, since both run SPIR-V.
add_library(spoke_spirv_backend STATIC device_limits.cpp range_shape.cpp)
target_include_directories(spoke_spirv_backend PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_spirv_backend PUBLIC spoke_support)
