add_library(fake_compiler MODULE fake_compiler.cpp)
target_include_directories(fake_compiler PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(fake_compiler PRIVATE LINKER:--build-id)
set_target_properties(fake_compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${SPOKE_TEST_BIN_DIR})

spoke_add_unit_test(backends_test
  cpu_device_test.cpp cpu_partition_test.cpp cpu_stream_test.cpp kernel_table_test.cpp
  local_ranks_test.cpp
  LIBRARIES spoke_backend_cpu spoke_kernel_table)
add_dependencies(backends_test fake_compiler)

add_executable(compile_at_exit compile_at_exit.cpp)
spoke_compile_kernels(compile_at_exit)
add_test(NAME compile_at_exit COMMAND compile_at_exit)

# The size limit kills the linker partway, and what it leaves must not pass for code.
add_test(NAME killed_linker COMMAND
  sh -c "ulimit -c 0; ulimit -f 4; \"$0\" 2>&1 | cat" $<TARGET_FILE:compile_at_exit>)
set_tests_properties(killed_linker PROPERTIES PASS_REGULAR_EXPRESSION "cannot compile.*/ld.* failed")

set_tests_properties(compile_at_exit killed_linker PROPERTIES
  ENVIRONMENT "SPOKE_CACHE_MAX_MB=0;ONEAPI_DEVICE_SELECTOR=native_cpu:*" TIMEOUT 600)
