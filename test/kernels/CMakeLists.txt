foreach(topic IN ITEMS
    atomics barriers group_algorithms half hierarchy index_spaces math pointers reductions standard_library
    vectors)
  spoke_add_kernel_test(kernel_${topic}_test ${topic}_test.cpp)
endforeach()
