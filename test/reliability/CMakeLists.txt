add_library(reliability_plugin MODULE plugin.cpp)
spoke_compile_kernels(reliability_plugin)
set_target_properties(reliability_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${SPOKE_TEST_BIN_DIR})

spoke_add_kernel_test(reliability_test
  device_fault_test.cpp lifetime_test.cpp long_run_test.cpp threads_test.cpp)
add_dependencies(reliability_test reliability_plugin)

spoke_add_kernel_test(fork_test fork_test.cpp)
set_property(TEST fork_test APPEND PROPERTY ENVIRONMENT SPOKE_CACHE_MAX_MB=0)

foreach(program IN ITEMS reliability_test fork_test)
  spoke_leave_unoptimised(${program})
  add_test(NAME level_zero/${program}
    COMMAND ${program} --gtest_filter=*level_zero*:*all_devices*:-*long_run*)
  spoke_use_level_zero(level_zero/${program} system SPOKE_ZE_TEST_REORDER=1
    "ONEAPI_DEVICE_SELECTOR=!opencl:*")
endforeach()

spoke_add_unit_test(shared_cache_test cache_test.cpp LIBRARIES spoke_kernel_table)
add_dependencies(shared_cache_test fake_compiler)

spoke_add_ir_tests(debugging.test many_processes.test)
set_property(TEST reliability/debugging.test reliability/many_processes.test APPEND PROPERTY
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${SPOKE_BIN_DIR}
  SPOKE_CACHE_DIR=set:${SPOKE_TEST_CACHE_DIR} PROGRAMS=set:${PROJECT_SOURCE_DIR}/test/driver/programs)
set_property(TEST reliability/debugging.test APPEND PROPERTY ENVIRONMENT SPOKE_PRECOMPILE=0)

# It has the runtime built in, to reach the backends' tables of driver functions.
add_executable(driver_fault_test driver_fault_test.cpp)
spoke_compile_kernels(driver_fault_test)
add_library(failing_calls OBJECT failing_calls.cpp)
get_target_property(parts spoke LINK_LIBRARIES)
set_target_properties(driver_fault_test PROPERTIES
  LINK_LIBRARIES "" RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(driver_fault_test PRIVATE failing_calls
  "$<FILTER:$<TARGET_OBJECTS:spoke>,EXCLUDE,static_guards>" ${parts} spoke_fake_cuda GTest::gtest_main)
target_link_libraries(failing_calls PRIVATE ${parts})
foreach(target IN ITEMS driver_fault_test failing_calls)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/test)
endforeach()
target_compile_options(failing_calls PRIVATE -O0)
spoke_leave_unoptimised(driver_fault_test)
add_dependencies(driver_fault_test spoke)
file(CREATE_LINK ${SPOKE_PRIVATE_LIB_DIR} ${CMAKE_CURRENT_BINARY_DIR}/spoke SYMBOLIC)

foreach(backend IN ITEMS cuda level_zero opencl)
  add_test(NAME driver_faults/${backend} COMMAND driver_fault_test)
  set_tests_properties(driver_faults/${backend} PROPERTIES TIMEOUT 600
    ENVIRONMENT "ONEAPI_DEVICE_SELECTOR=${backend}:*;SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR}")
endforeach()
spoke_use_level_zero(driver_faults/level_zero system SPOKE_ZE_TEST_DEVICES=1)
# Shared virtual memory goes through the table, and Intel's extension does not.
set_property(TEST driver_faults/opencl APPEND PROPERTY ENVIRONMENT SPOKE_OPENCL_MEMORY=svm
  OCL_ICD_VENDORS=${SPOKE_TEST_POCL_DRIVER} POCL_CACHE_DIR=${SPOKE_TEST_CACHE_DIR}/pocl)
if(NOT EXISTS ${SPOKE_TEST_POCL_DRIVER})
  set_tests_properties(driver_faults/opencl PROPERTIES DISABLED ON)
endif()
