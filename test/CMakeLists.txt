find_package(GTest REQUIRED)

get_target_property(standard spoke_standard_headers PRECOMPILE_HEADERS)
foreach(name IN ITEMS spoke_test_headers spoke_unoptimised_test_headers)
  spoke_precompile(${name} ${standard} <cmath> <complex> <iostream> <numeric> <random>
    <gtest/gtest.h>)
  target_link_libraries(${name} PRIVATE GTest::gtest)
endforeach()
target_compile_options(spoke_unoptimised_test_headers PRIVATE -O0)

add_subdirectory(harness)
add_subdirectory(api)
add_subdirectory(backends)
add_subdirectory(capi)
add_subdirectory(compiler)
add_subdirectory(cuda)
add_subdirectory(devices)
add_subdirectory(driver)
add_subdirectory(fuzz)
add_subdirectory(interop)
add_subdirectory(kernels)
add_subdirectory(level_zero)  # after api and kernels, whose programs it runs too
add_subdirectory(lint)
add_subdirectory(opencl)
add_subdirectory(opencl_c)
add_subdirectory(project)
add_subdirectory(source)
add_subdirectory(reliability)
add_subdirectory(sanitizers)  # after the tests that it links again
add_subdirectory(specialization)
add_subdirectory(spirv)  # last: one of its tests follows all the others

spoke_use_precompiled_in_tests(spoke_test_headers ${CMAKE_CURRENT_SOURCE_DIR})
