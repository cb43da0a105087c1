add_executable(capi_test capi_test.c)
target_link_libraries(capi_test PRIVATE DPCTLSyclInterface)
set_target_properties(capi_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY ${SPOKE_TEST_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
add_test(NAME capi_test COMMAND capi_test)
set_tests_properties(capi_test PROPERTIES
  ENVIRONMENT SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR} TIMEOUT 600)
spoke_use_test_drivers(capi_test)

spoke_add_kernel_test(capi_errors_test async_errors_test.cpp LIBRARIES DPCTLSyclInterface)
