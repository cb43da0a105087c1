add_executable(nbody nbody/nbody.cpp)
spoke_compile_kernels(nbody)

add_executable(run_time_kernel run_time_kernel/run_time_kernel.cpp)
spoke_compile_kernels(run_time_kernel)

if(SPOKE_BUILD_TESTS)
  add_test(NAME example_nbody COMMAND nbody 1000 20)
  add_test(NAME example_run_time_kernel COMMAND run_time_kernel)
  set_tests_properties(example_nbody example_run_time_kernel PROPERTIES
    ENVIRONMENT SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR} TIMEOUT 600)
  spoke_use_test_drivers(example_run_time_kernel)
endif()

add_subdirectory(mpi)
