spoke_add_kernel_test(specialization_test variants_test.cpp)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_executable(hot_program hot_program.cpp)
spoke_compile_kernels(hot_program)
foreach(name background_test trace_test)
  add_test(NAME specialization/${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py --verbose)
  spoke_use_test_drivers(specialization/${name})
  set_tests_properties(specialization/${name} PROPERTIES
    ENVIRONMENT PROGRAM=$<TARGET_FILE:hot_program> TIMEOUT 600)
endforeach()
