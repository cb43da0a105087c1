set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels)
file(CREATE_LINK ${kernels} ${CMAKE_CURRENT_BINARY_DIR}/kernels SYMBOLIC)
find_program(SPOKE_TEST_SPIRV_ASSEMBLER spirv-as REQUIRED)
add_custom_command(OUTPUT handwritten.spv
  COMMAND ${SPOKE_TEST_SPIRV_ASSEMBLER} --target-env spv1.0 ${kernels}/handwritten.spvasm -o handwritten.spv
  DEPENDS ${kernels}/handwritten.spvasm VERBATIM)
set(modules handwritten.spv)

# The translator reads the bitcode of its own version of clang.
set(tools ${SPOKE_TEST_DRIVERS_DIR}/translator/bin)
set(translator)
if(EXISTS ${tools}/llvm-spirv-19)
  set(translator ${tools}/llvm-spirv-19)
  set(extensions +SPV_EXT_shader_atomic_float_add +SPV_EXT_shader_atomic_float_min_max
    +SPV_INTEL_arbitrary_precision_integers +SPV_INTEL_variable_length_array)
  list(JOIN extensions , extensions)

  # Further arguments go to clang.
  function(spoke_make_spirv module source)
    add_custom_command(OUTPUT ${module}.spv BYPRODUCTS ${module}.bc
      COMMAND ${tools}/clang-19 --no-default-config --target=spir64-unknown-unknown ${ARGN}
              -emit-llvm -c ${kernels}/${source} -o ${module}.bc
      COMMAND ${translator} --spirv-max-version=1.4 --spirv-ext=${extensions} ${module}.bc -o ${module}.spv
      DEPENDS ${kernels}/${source} ${kernels}/check.h VERBATIM)
    set(modules ${modules} ${module}.spv PARENT_SCOPE)
  endfunction()

  foreach(name numbers memory groups extensions halves)
    spoke_make_spirv(${name}.O1 ${name}.cl -cl-std=CL3.0 -O1)
    spoke_make_spirv(${name}.O0 ${name}.cl -cl-std=CL3.0 -cl-opt-disable -g)
  endforeach()
  spoke_make_spirv(generated generated.ll -O0)
endif()
add_custom_target(opencl_c_modules DEPENDS ${modules})

spoke_add_kernel_test(opencl_kernels_test kernels_test.cpp LIBRARIES spoke_support)
spoke_add_unit_test(importer_test importer_test.cpp LIBRARIES spoke_compiler spoke_support)
target_compile_definitions(importer_test PRIVATE IMPORTER="$<TARGET_FILE:spoke_import>"
  CLANG="${SPOKE_CLANG}" ASSEMBLER="${SPOKE_TEST_SPIRV_ASSEMBLER}")
foreach(test opencl_kernels_test importer_test)
  target_compile_definitions(${test} PRIVATE TRANSLATOR="${translator}")
  add_dependencies(${test} opencl_c_modules spoke_import)
endforeach()

add_test(NAME level_zero/opencl_kernels_test COMMAND opencl_kernels_test)
spoke_use_level_zero(level_zero/opencl_kernels_test system SPOKE_ZE_TEST_DEVICES=1
  ONEAPI_DEVICE_SELECTOR=level_zero:*)
