file(GLOB ir_tests CONFIGURE_DEPENDS ir/*.ll)
spoke_add_ir_tests(${ir_tests})

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(SPOKE_TEST_LIBDEVICE libdevice.10.bc PATHS /usr/local/cuda/nvvm/libdevice)
add_test(NAME cuda/every_math_function
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/every_math_function.py
    $<TARGET_FILE:spoke-lower> ${PROJECT_SOURCE_DIR}/src/compiler/ir/math_functions.cpp
    ${SPOKE_LIBCLC_NVPTX} $<$<BOOL:${SPOKE_TEST_LIBDEVICE}>:${SPOKE_TEST_LIBDEVICE}>
  COMMAND_EXPAND_LISTS)

# libclc's math is portable, so the host can run it together with the repairs.
set(repaired_libclc ${CMAKE_CURRENT_BINARY_DIR}/repaired_libclc)
find_program(SPOKE_LLVM_LINK llvm-link HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(SPOKE_LLC llc HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_custom_command(OUTPUT ${repaired_libclc}.o
  COMMAND ${SPOKE_LLVM_LINK} --suppress-warnings --only-needed -S
          ${PROJECT_BINARY_DIR}/src/compiler/nvptx/libclc_repairs.bc ${SPOKE_LIBCLC_NVPTX}
          | sed -E [=[s/"target-(cpu|features)"="[^"]*"//g]=]
          | ${SPOKE_LLC} -mcpu=native -relocation-model=pic -filetype=obj -o ${repaired_libclc}.o
  DEPENDS spoke_target_nvptx ${SPOKE_LIBCLC_NVPTX} VERBATIM)
spoke_add_unit_test(cuda_libclc_test libclc_test.cpp ${repaired_libclc}.o)

# The test links it, so that the loader has it already when the backend asks for libcuda.so.1.
add_library(spoke_fake_cuda SHARED fake_driver.cpp fake_driver_defaults.cpp)
target_include_directories(spoke_fake_cuda PRIVATE ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(spoke_fake_cuda PRIVATE spoke_support)
set_target_properties(spoke_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

spoke_add_unit_test(cuda_backend_test backend_test.cpp launch_shape_test.cpp
  LIBRARIES spoke_backend_cuda spoke_fake_cuda)

spoke_add_kernel_test(cuda_limits_test limits_test.cpp)
