foreach(topic IN ITEMS
    access_patterns atomics barriers group_algorithms half hierarchy index_spaces math pointers reductions
    standard_library vectors)
  spoke_add_kernel_test(kernel_${topic}_test ${topic}_test.cpp)
endforeach()

# The code for older processors, with every store past the cache that can go there.
add_test(NAME kernel_access_patterns_avx2_test COMMAND kernel_access_patterns_test)
set_tests_properties(kernel_access_patterns_avx2_test PROPERTIES TIMEOUT 600 ENVIRONMENT
  "SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR};ONEAPI_DEVICE_SELECTOR=native_cpu:*;SPOKE_CPU_ISA=avx2;SPOKE_CPU_CACHED_MB=0;SPOKE_SPECIALIZE=eager")
