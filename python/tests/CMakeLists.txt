# The package's tests, on every device. The Level Zero test driver and the simulated CUDA driver
# each get a run of their own.
function(add_pytest name)
  add_test(NAME python/${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${ARGN})
  set_tests_properties(python/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/site-packages;SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR}")
endfunction()

add_pytest(devices)
spoke_use_test_drivers(python/devices)

add_pytest(level_zero -k level_zero)
spoke_use_level_zero(python/level_zero system "ONEAPI_DEVICE_SELECTOR=!opencl:*")

add_pytest(simulated_cuda python/tests/simulated_cuda.py)
set_property(TEST python/simulated_cuda APPEND PROPERTY ENVIRONMENT_MODIFICATION
  LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:spoke_fake_cuda>
  "ONEAPI_DEVICE_SELECTOR=set:!opencl:*")
