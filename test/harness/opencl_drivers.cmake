# The OpenCL drivers that scripts/install-test-drivers installs.
set(SPOKE_TEST_DRIVERS_DIR ${PROJECT_SOURCE_DIR}/build/test-drivers CACHE PATH
  "Holds the conda environments 'intel' and 'pocl'")
set(SPOKE_TEST_INTEL_DRIVER ${SPOKE_TEST_DRIVERS_DIR}/intel/lib/intel-ocl-cpu/libintelocl.so
  CACHE INTERNAL "")
set(SPOKE_TEST_POCL_DRIVER ${SPOKE_TEST_DRIVERS_DIR}/pocl/lib/libpocl.so.2 CACHE INTERNAL "")

set(changes)
if(EXISTS ${SPOKE_TEST_INTEL_DRIVER})
  # It needs a newer libstdc++ than Debian 12's. The rest of its environment stays out of the way.
  set(folder ${PROJECT_BINARY_DIR}/test/libstdc++)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${SPOKE_TEST_DRIVERS_DIR}/intel/lib/libstdc++.so.6 ${folder}/libstdc++.so.6
    SYMBOLIC)
  list(APPEND changes LD_LIBRARY_PATH=path_list_prepend:${folder}
    OCL_ICD_FILENAMES=path_list_append:${SPOKE_TEST_INTEL_DRIVER})
endif()
if(EXISTS ${SPOKE_TEST_POCL_DRIVER})
  list(APPEND changes OCL_ICD_FILENAMES=path_list_append:${SPOKE_TEST_POCL_DRIVER}
    POCL_CACHE_DIR=set:${SPOKE_TEST_CACHE_DIR}/pocl)
endif()
set(SPOKE_TEST_DRIVER_SETTINGS "${changes}" CACHE INTERNAL "")

# spoke_use_test_drivers(test): lets a test see them, besides the machine's own drivers.
function(spoke_use_test_drivers test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION ${SPOKE_TEST_DRIVER_SETTINGS})
endfunction()
