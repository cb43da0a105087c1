file(GLOB ir_tests CONFIGURE_DEPENDS ir/*.ll)
spoke_add_ir_tests(${ir_tests})

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT random_functions.hpp
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/random_functions.py random_functions.hpp
  DEPENDS random_functions.py VERBATIM)
spoke_add_kernel_test(random_source_test random_source_test.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/random_functions.hpp)
target_include_directories(random_source_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(write-random-kernel write_random_kernel.cpp)
target_link_libraries(write-random-kernel PRIVATE spoke_random_kernel)
set_target_properties(write-random-kernel PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/tools)
spoke_add_kernel_test(random_ir_test random_ir_test.cpp LIBRARIES spoke_support)
add_dependencies(random_ir_test write-random-kernel)

spoke_add_kernel_test(unusual_code_test unusual_code_test.cpp)

# The tests share one kernel cache, which holds all their modules once they have run.
add_test(NAME spirv/every_module_is_valid
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/validate_modules.py
    ${SPOKE_TEST_CACHE_DIR} $<TARGET_FILE:spoke_compiler>)
if(NOT SPOKE_TEST_DRIVER_SETTINGS)  # without a driver that takes SPIR-V, none is made
  set_tests_properties(spirv/every_module_is_valid PROPERTIES DISABLED ON)
endif()

function(spoke_list_tests directory result)
  get_property(tests DIRECTORY ${directory} PROPERTY TESTS)
  get_property(children DIRECTORY ${directory} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    spoke_list_tests(${child} more)
    list(APPEND tests ${more})
  endforeach()
  set(${result} ${tests} PARENT_SCOPE)
endfunction()

spoke_list_tests(${PROJECT_SOURCE_DIR}/test earlier_tests)
list(REMOVE_ITEM earlier_tests spirv/every_module_is_valid)
set_tests_properties(spirv/every_module_is_valid PROPERTIES DEPENDS "${earlier_tests}")
