set(kernels_cl ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl)
set(kernels_spv ${CMAKE_CURRENT_BINARY_DIR}/kernels.spv)
add_custom_command(OUTPUT ${kernels_spv}
  COMMAND ${SPOKE_CLANG} -x cl --target=spirv64 -cl-std=CL3.0 -O2 -fno-discard-value-names
          -fintegrated-objemitter -c ${kernels_cl} -o ${kernels_spv}
  DEPENDS ${kernels_cl} VERBATIM)

set(embed ${PROJECT_SOURCE_DIR}/src/compiler/embed_bitcode.cmake)
foreach(name IN ITEMS kernels_cl kernels_spv)
  add_custom_command(OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DINPUT=${${name}} -DOUTPUT=${name}.cpp -DHEADER=source/kernels.hpp
            -DFUNCTION=test::${name} -P ${embed}
    DEPENDS ${${name}} ${embed} VERBATIM)
endforeach()

# Its kernels are all given at run time, so any compiler will do.
spoke_add_unit_test(source_test
  build_test.cpp building.cpp launch_test.cpp sycl_source_test.cpp kernels_cl.cpp kernels_spv.cpp
  LIBRARIES spoke)
add_dependencies(source_test spoke_compiler spoke_driver spoke_import)
spoke_use_test_drivers(source_test)

add_test(NAME level_zero/source_test COMMAND source_test --gtest_filter=*/level_zero*)
spoke_use_level_zero(level_zero/source_test system SPOKE_ZE_TEST_DEVICES=1 SPOKE_ZE_TEST_REORDER=1
  "ONEAPI_DEVICE_SELECTOR=!opencl:*")
set_property(TEST level_zero/source_test APPEND PROPERTY FAIL_REGULAR_EXPRESSION "Running 0 tests")
set_tests_properties(level_zero/source_test PROPERTIES DEPENDS source_test)

spoke_add_kernel_test(free_function_test free_function_test.cpp)

add_executable(build_once build_once.cpp)
spoke_compile_kernels(build_once)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME source_cache_test
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cache_test.py $<TARGET_FILE:build_once>)
