set(SPOKE_TEST_BIN_DIR ${PROJECT_BINARY_DIR}/test/bin CACHE INTERNAL "")
set(SPOKE_TEST_CACHE_DIR ${PROJECT_BINARY_DIR}/test/cache CACHE INTERNAL "")

include(opencl_drivers.cmake)
include(level_zero_driver.cmake)

# spoke_leave_unoptimised(programs...): halves the time to build GoogleTest programs whose own code
# is not the subject.
function(spoke_leave_unoptimised)
  foreach(program IN LISTS ARGN)
    target_compile_options(${program} PRIVATE -O0 -fPIC)
    target_precompile_headers(${program} REUSE_FROM spoke_unoptimised_test_headers)
  endforeach()
endfunction()

function(spoke_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${SPOKE_TEST_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR} TIMEOUT 600)
endfunction()

# spoke_add_unit_test(name sources... [LIBRARIES targets...]): a GoogleTest program.
function(spoke_add_unit_test name)
  spoke_add_test_program(${name} ${ARGN})
  spoke_leave_unoptimised(${name})
endfunction()

# spoke_add_kernel_test(name sources... [LIBRARIES targets...]): the same, optimised by spoke++.
function(spoke_add_kernel_test name)
  spoke_add_test_program(${name} ${ARGN})
  spoke_compile_kernels(${name})
  spoke_use_test_drivers(${name})
  set_property(DIRECTORY APPEND PROPERTY SPOKE_KERNEL_TESTS ${name})
endfunction()
