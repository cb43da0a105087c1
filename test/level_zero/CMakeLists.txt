# The shared suite on one device. Under the system's loader, which may have no in-order lists, the
# driver reorders all that it may. The second run finds the first one's kernels in the cache.
set(system_filter */level_zero*)
set(new_filter */level_zero*:-*allocates_nothing*)  # the validation layer does allocate
foreach(folder IN ITEMS api kernels)
  get_directory_property(programs DIRECTORY ../${folder} SPOKE_KERNEL_TESTS)
  foreach(program IN LISTS programs)
    foreach(loader IN ITEMS system new)
      set(name level_zero/${loader}/${program})
      add_test(NAME ${name} COMMAND ${program} --gtest_filter=${${loader}_filter})
      spoke_use_level_zero(${name} ${loader} SPOKE_ZE_TEST_DEVICES=1 SPOKE_ZE_TEST_REORDER=1
        "ONEAPI_DEVICE_SELECTOR=!opencl:*")
      set_property(TEST ${name} APPEND PROPERTY FAIL_REGULAR_EXPRESSION "Running 0 tests")
    endforeach()
    set_tests_properties(level_zero/new/${program} PROPERTIES DEPENDS level_zero/system/${program})
  endforeach()
endforeach()

# Each of its suites needs a machine of another shape, so it is not among the programs to pack.
add_executable(level_zero_backend_test backend_test.cpp)
target_include_directories(level_zero_backend_test PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(level_zero_backend_test PRIVATE GTest::gtest_main)
set_target_properties(level_zero_backend_test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/tools BUILD_RPATH_USE_ORIGIN ON)
spoke_compile_kernels(level_zero_backend_test)

function(add_shape name filter loader)
  add_test(NAME level_zero/${name} COMMAND level_zero_backend_test --gtest_filter=${filter})
  spoke_use_level_zero(level_zero/${name} ${loader} ONEAPI_DEVICE_SELECTOR=level_zero:* ${ARGN})
endfunction()
# The layer checks lifetimes without a lock, so it does that only where threads are few.
add_shape(peers peers.*:two_devices.* new ZE_ENABLE_HANDLE_LIFETIME=1)
add_shape(strangers strangers.*:two_devices.* system SPOKE_ZE_TEST_PEERS=0 SPOKE_ZE_TEST_REORDER=1)
add_shape(tiles tiles.* new SPOKE_ZE_TEST_SUB_DEVICES=2)
add_shape(old_driver no_fp64.* new SPOKE_ZE_TEST_FP64=0 SPOKE_ZE_TEST_OLD_API=1)
add_shape(lost lost.* system SPOKE_ZE_TEST_LOST_AT_LAUNCH=2)

# The driver itself, through the loader's own API. Its complaints are the subject here.
find_library(SPOKE_LEVEL_ZERO_LOADER ze_loader REQUIRED)
spoke_add_unit_test(level_zero_driver_test driver_test.cpp LIBRARIES ${SPOKE_LEVEL_ZERO_LOADER})
spoke_use_level_zero(level_zero_driver_test system SPOKE_ZE_TEST_PEERS=0 SPOKE_ZE_TEST_REORDER=1)
add_dependencies(level_zero_driver_test ze_test_driver)

add_test(NAME level_zero/explain COMMAND sycl-ls --explain)
set_tests_properties(level_zero/explain PROPERTIES
  ENVIRONMENT ZE_ENABLE_ALT_DRIVERS=libnothing.so
  PASS_REGULAR_EXPRESSION "could start none of 'libnothing.so'.*unset ZE_ENABLE_ALT_DRIVERS")
