# The runtime and the CPU backend, built again under each sanitizer. The tests' objects, the other
# backends and the compiler are used as they are.
set(instrumented spoke_support spoke_planning spoke_runtime spoke_kernel_table spoke_backend_cpu)

# Left as they are, to save time: what these tests never reach, and what the fuzzer covers.
set(left_out "interop/(buffers|devices|foreign_events|native_image|openmp|programs|queues)"
  "runtime(.dir)?[/.]+sources/.*" kernel_signature kernel_report trace_file stream_trace
  cgroup device_filter fmt_library)
# These share nothing between threads.
set(left_out_of_tsan compile_apart device_facts hardware_facts inventory launch_limits pixels
  portable_request selection stream_text topology)

function(copy_library original copy left_out)
  get_target_property(sources ${original} SOURCES)
  get_target_property(folder ${original} SOURCE_DIR)
  list(FILTER sources EXCLUDE REGEX "${left_out}")
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/$]")
  add_library(${copy} OBJECT ${sources})
  target_include_directories(${copy} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${copy} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
  set_target_properties(${copy} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# add_sanitizer(name checks gtest_filter PROGRAMS tests... SETTINGS NAME=value...)
function(add_sanitizer name checks filter)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "PROGRAMS;SETTINGS")
  set(options -O0 -fsanitize=${checks} -fno-sanitize-recover=all)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${SPOKE_PRIVATE_LIB_DIR} ${folder}/spoke SYMBOLIC)
  file(CREATE_LINK ${SPOKE_TEST_BIN_DIR}/libreliability_plugin.so ${folder}/libreliability_plugin.so
    SYMBOLIC)

  # Most of the time goes to headers, so the runtime has its own precompiled too.
  get_target_property(standard spoke_standard_headers PRECOMPILE_HEADERS)
  spoke_precompile(${name}_headers ${standard})
  spoke_precompile(${name}_runtime_headers ${standard} <runtime/errors.hpp> <runtime/storage.hpp>)
  target_include_directories(${name}_runtime_headers PRIVATE
    $<TARGET_PROPERTY:spoke_runtime,INCLUDE_DIRECTORIES>)
  foreach(target IN ITEMS ${name}_headers ${name}_runtime_headers)
    target_compile_options(${target} PRIVATE ${options})
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endforeach()

  if(name STREQUAL tsan)
    list(APPEND left_out ${left_out_of_tsan})
  endif()
  list(JOIN left_out "|" left_out)
  set(left_out "(${left_out})[.]cpp")
  add_library(${name}_spoke SHARED)
  foreach(part IN LISTS instrumented)
    copy_library(${part} ${name}_${part} "${left_out}")
    target_compile_options(${name}_${part} PRIVATE ${options})
    if(part STREQUAL spoke_runtime)
      target_precompile_headers(${name}_${part} REUSE_FROM ${name}_runtime_headers)
    else()
      target_precompile_headers(${name}_${part} REUSE_FROM ${name}_headers)
    endif()
    target_sources(${name}_spoke PRIVATE $<TARGET_OBJECTS:${name}_${part}>)
  endforeach()
  # These come last, so that an inline function is the instrumented one.
  target_sources(${name}_spoke PRIVATE $<TARGET_OBJECTS:spoke>
    "$<FILTER:$<TARGET_OBJECTS:spoke_runtime>,INCLUDE,${left_out}>")
  add_dependencies(${name}_spoke spoke)
  get_target_property(rest spoke LINK_LIBRARIES)
  list(REMOVE_ITEM rest spoke_runtime)
  target_link_libraries(${name}_spoke PRIVATE ${rest} spoke_planning)
  # The program has the sanitizer's runtime.
  target_link_options(${name}_spoke PRIVATE $<TARGET_PROPERTY:spoke,LINK_OPTIONS> LINKER:-z,undefs)
  get_target_property(version spoke SOVERSION)
  set_target_properties(${name}_spoke PROPERTIES
    OUTPUT_NAME spoke SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${folder} LINKER_LANGUAGE CXX)

  foreach(program IN LISTS arg_PROGRAMS)
    add_executable(${name}_${program} $<TARGET_OBJECTS:${program}>)
    target_link_libraries(${name}_${program} PRIVATE ${name}_spoke GTest::gtest_main)
    # A test may replace operator new.
    target_link_options(${name}_${program} PRIVATE -fsanitize=${checks} -fno-sanitize-link-c++-runtime)
    set_target_properties(${name}_${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${folder} LINKER_LANGUAGE CXX)
    add_dependencies(${name}_${program} ${program})
    add_test(NAME ${name}/${program} COMMAND ${name}_${program} --gtest_filter=${filter})
    set_tests_properties(${name}/${program} PROPERTIES TIMEOUT 600 ENVIRONMENT
      "SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR};ONEAPI_DEVICE_SELECTOR=native_cpu:*;${arg_SETTINGS}")
  endforeach()
endfunction()

set(programs api_test buffer_test reliability_test)
# These measure the heap or the threads, which a sanitizer replaces or adds to.
set(measuring *long_run*:*no_more_memory*)

add_sanitizer(asan address,undefined -${measuring} PROGRAMS ${programs} fork_test
  SETTINGS LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
# It cannot follow the threads of the second LLVM that compiles at exit.
add_sanitizer(tsan thread -${measuring}:*finish_compiling PROGRAMS ${programs}
  SETTINGS "TSAN_OPTIONS=halt_on_error=1 ignore_noninstrumented_modules=1 atexit_sleep_ms=0")
