find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME project/abi COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/abi_test.py
  ${SPOKE_CLANG} ${PROJECT_BINARY_DIR})
add_test(NAME project/layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
add_test(NAME project/docs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py)

spoke_add_kernel_test(manual_test manual_test.cpp)

spoke_add_ir_tests(ahead_of_time.test examples.test packages.test)
foreach(test IN ITEMS project/ahead_of_time.test project/examples.test project/packages.test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION
    PATH=path_list_prepend:${SPOKE_BIN_DIR} SPOKE_CACHE_DIR=set:${SPOKE_TEST_CACHE_DIR}
    BUILD=set:${PROJECT_BINARY_DIR} EXAMPLES=set:${PROJECT_SOURCE_DIR}/examples)
  spoke_use_test_drivers(${test})
endforeach()
