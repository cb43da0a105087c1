add_executable(nbody nbody/nbody.cpp)
spoke_compile_kernels(nbody)

if(SPOKE_BUILD_TESTS)
  add_test(NAME example_nbody COMMAND nbody 1000 20)
  set_tests_properties(example_nbody PROPERTIES
    ENVIRONMENT SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR} TIMEOUT 600)
endif()

add_subdirectory(mpi)
