set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

add_executable(halo halo.cpp)
spoke_compile_kernels(halo)
target_link_libraries(halo PRIVATE MPI::MPI_CXX)

if(SPOKE_BUILD_TESTS)
  add_test(NAME example_mpi COMMAND
    ${PROJECT_SOURCE_DIR}/test/mpi/two_ranks ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:halo>)
  set_tests_properties(example_mpi PROPERTIES TIMEOUT 600)
endif()
