# spoke_use_level_zero(test system|new [SETTING=value...]): lets a test see the Level Zero test
# driver, under the system's loader or under conda-forge's with its validation layer. The test fails
# on any complaint or leak, and is disabled if the loader or an OpenCL driver is missing.
function(spoke_use_level_zero test loader)
  set(settings ${ARGN} ZE_ENABLE_ALT_DRIVERS=${SPOKE_PRIVATE_LIB_DIR}/libze_test_driver.so
    SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR})
  set(new_loader ${SPOKE_TEST_DRIVERS_DIR}/level-zero/lib)
  if(loader STREQUAL new)
    list(APPEND settings ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1
      ZEL_ENABLE_BASIC_LEAK_CHECKER=1)
    set_property(TEST ${test} APPEND PROPERTY
      ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${new_loader})
  endif()
  spoke_use_test_drivers(${test})
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT ${settings})
  set_tests_properties(${test} PROPERTIES TIMEOUT 600
    FAIL_REGULAR_EXPRESSION "ze_test_driver: (error|leak|cannot start);LEAK")
  if(NOT (EXISTS ${SPOKE_TEST_INTEL_DRIVER} OR EXISTS ${SPOKE_TEST_POCL_DRIVER})
      OR (loader STREQUAL new AND NOT EXISTS ${new_loader}/libze_loader.so.1))
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  endif()
endfunction()
