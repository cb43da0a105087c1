spoke_add_unit_test(driver_test command_line_test.cpp source_prologue_test.cpp
  LIBRARIES spoke_driver_parts)
spoke_add_kernel_test(device_library_test device_library_test.cpp)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  pass/*.ll end_to_end/*.test)
if(EXISTS ${SPOKE_TEST_DRIVERS_DIR}/openmp/usr)
  list(APPEND scripts openmp.test)
endif()
if(TARGET spoke_openmp)
  list(APPEND scripts older_openmp.test)
endif()
spoke_add_ir_tests(${scripts})
list(TRANSFORM scripts PREPEND driver/)
set_property(TEST ${scripts} APPEND PROPERTY ENVIRONMENT_MODIFICATION
  PATH=path_list_prepend:${SPOKE_BIN_DIR}
  PATH=path_list_prepend:${CMAKE_CURRENT_SOURCE_DIR}/tools
  SPOKE_CACHE_DIR=set:${SPOKE_TEST_CACHE_DIR}
  OPENMP=set:${SPOKE_TEST_DRIVERS_DIR}/openmp
  BUILD=set:${PROJECT_BINARY_DIR}
  PROGRAMS=set:${CMAKE_CURRENT_SOURCE_DIR}/programs)

# Nothing would use the headers that are precompiled for their options.
list(FILTER scripts INCLUDE REGEX
  "device_only|instrumentation|openmp|optimisation_levels|target_macros")
set_property(TEST ${scripts} APPEND PROPERTY ENVIRONMENT SPOKE_PRECOMPILE=0)
