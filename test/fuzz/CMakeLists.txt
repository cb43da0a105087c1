# The parsers are built again, with coverage for libFuzzer and with sanitizers.
set(parsers cli/driver/command_line.cpp cli/driver/dpcpp_options.cpp
  cli/driver/response_files.cpp cli/driver/source_prologue.cpp
  src/backends/cpu/cgroup.cpp src/backends/opencl/icd/registrations.cpp
  src/runtime/device_filter.cpp src/runtime/kernels/disk_cache.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(fuzzed_parsers OBJECT ${parsers})
target_link_libraries(fuzzed_parsers PUBLIC spoke_driver_parts spoke_kernel_table)
set_target_properties(fuzzed_parsers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(fuzzed_parsers PRIVATE -O0 -fsanitize=fuzzer,address,undefined
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

add_executable(fuzz_parsers parsers.cpp)
target_compile_options(fuzz_parsers PRIVATE -O0)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_parsers PRIVATE fuzzed_parsers)

foreach(parser IN ITEMS selector filter_string icd_file cache_entry driver_options response_file
    source_prologue control_groups)
  add_test(NAME fuzz/${parser} COMMAND fuzz_parsers -seed=1 -runs=1000 -max_len=256 -len_control=0
    -verbosity=0 -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.txt)
  set_tests_properties(fuzz/${parser} PROPERTIES ENVIRONMENT SPOKE_FUZZ_PARSER=${parser} TIMEOUT 600)
endforeach()
