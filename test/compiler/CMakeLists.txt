add_executable(spoke-lower spoke_lower.cpp)
target_link_libraries(spoke-lower PRIVATE spoke_targets)
set_target_properties(spoke-lower PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/tools)

# Each file is a test. Its "; RUN:" lines may call spoke-lower and LLVM's tools.
function(spoke_add_ir_tests)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/test OUTPUT_VARIABLE name)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/test/compiler/run_ir_test ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION
      "PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR};PATH=path_list_prepend:${PROJECT_BINARY_DIR}/test/tools")
  endforeach()
endfunction()

file(GLOB ir_tests CONFIGURE_DEPENDS shared/*.ll cpu/*.ll)
spoke_add_ir_tests(${ir_tests})

add_library(spoke_random_kernel STATIC random_kernel.cpp)
target_link_libraries(spoke_random_kernel PUBLIC spoke_support PRIVATE spoke_ir)

spoke_add_unit_test(random_kernels_test random_kernels_test.cpp
  LIBRARIES spoke_compiler spoke_random_kernel)
