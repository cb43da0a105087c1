spoke_add_unit_test(opencl_range_shape_test range_shape_test.cpp LIBRARIES spoke_spirv_backend)

spoke_add_kernel_test(opencl_exit_test exit_test.cpp)

# The test drivers have Intel's USM extension, so the other sources of memory are asked for.
foreach(memory IN ITEMS svm coarse_svm)
  foreach(program IN ITEMS api_test cuda_limits_test)
    set(name opencl_${memory}/${program})
    add_test(NAME ${name} COMMAND ${program}
      --gtest_filter=*usm_test*opencl*:*buffer_test*opencl*:*fill*opencl*:*failed_items*opencl*)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600
      ENVIRONMENT "SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR};SPOKE_OPENCL_MEMORY=${memory}")
    spoke_use_test_drivers(${name})
  endforeach()
endforeach()
