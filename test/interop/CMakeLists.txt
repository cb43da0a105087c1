add_library(spoke_openmp_properties OBJECT openmp/properties.cpp)
target_include_directories(spoke_openmp_properties PUBLIC openmp ${PROJECT_SOURCE_DIR}/test)

spoke_add_kernel_test(interop_test any_backend_test.cpp cuda_test.cpp
  LIBRARIES spoke_openmp_properties ${CMAKE_DL_LIBS})

# spoke_add_interop_run(name program filter settings...): runs a test program once more.
function(spoke_add_interop_run name program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR};${ARGN}")
endfunction()

add_dependencies(interop_test spoke_fake_cuda)
spoke_add_interop_run(interop/cuda_stand_in interop_test *cuda_interop*-*kernels*
  LD_LIBRARY_PATH=$<TARGET_FILE_DIR:spoke_fake_cuda> ONEAPI_DEVICE_SELECTOR=cuda:*)

# It links the system's loader and takes its first platform, so each driver gets a run.
find_library(SPOKE_TEST_OPENCL_LOADER OpenCL REQUIRED)
add_executable(opencl_interop_test opencl_test.cpp opencl_kernel_test.cpp)
target_link_libraries(opencl_interop_test PRIVATE
  spoke_openmp_properties ${SPOKE_TEST_OPENCL_LOADER} GTest::gtest_main)
spoke_compile_kernels(opencl_interop_test)
foreach(driver IN ITEMS INTEL POCL)
  if(EXISTS ${SPOKE_TEST_${driver}_DRIVER})
    string(TOLOWER interop/opencl_${driver} name)
    spoke_add_interop_run(${name} opencl_interop_test *
      OCL_ICD_VENDORS=${SPOKE_TEST_${driver}_DRIVER} POCL_CACHE_DIR=${SPOKE_TEST_CACHE_DIR}/pocl
      LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/test/libstdc++)
  endif()
endforeach()

find_library(SPOKE_LEVEL_ZERO_LOADER ze_loader REQUIRED)
find_program(SPOKE_SPIRV_AS spirv-as REQUIRED)
add_custom_command(OUTPUT store.spv DEPENDS store.spvasm
  COMMAND ${SPOKE_SPIRV_AS} --target-env spv1.0 ${CMAKE_CURRENT_SOURCE_DIR}/store.spvasm -o store.spv)

add_library(spoke_stand_in_openmp SHARED openmp/level_zero_runtime.cpp)
target_include_directories(spoke_stand_in_openmp PUBLIC openmp ${PROJECT_SOURCE_DIR}/test)
target_link_libraries(spoke_stand_in_openmp
  PRIVATE spoke_openmp_properties PUBLIC ${SPOKE_LEVEL_ZERO_LOADER})

add_executable(level_zero_interop_test level_zero_test.cpp openmp_test.cpp)
target_link_libraries(level_zero_interop_test PRIVATE spoke_stand_in_openmp GTest::gtest_main)
target_compile_definitions(level_zero_interop_test PRIVATE
  SPOKE_TEST_MODULE="${CMAKE_CURRENT_BINARY_DIR}/store.spv")
spoke_compile_kernels(level_zero_interop_test)
target_sources(level_zero_interop_test PRIVATE store.spv)

spoke_leave_unoptimised(interop_test opencl_interop_test level_zero_interop_test)

# An empty file hides libze_loader.so, which only the development package has.
set(hiding ${CMAKE_CURRENT_BINARY_DIR}/hiding)
file(WRITE ${hiding}/libze_loader.so "")

function(spoke_add_level_zero_run name loader program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_filter=${filter})
  spoke_use_level_zero(${name} ${loader} ONEAPI_DEVICE_SELECTOR=level_zero:* ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${hiding})
endfunction()

foreach(loader IN ITEMS system new)
  spoke_add_level_zero_run(interop/level_zero_${loader} ${loader} level_zero_interop_test
    level_zero_interop.* SPOKE_ZE_TEST_SUB_DEVICES=2)
  spoke_add_level_zero_run(interop/openmp_${loader} ${loader} level_zero_interop_test openmp.*)
endforeach()
spoke_add_level_zero_run(interop/level_zero_peers new interop_test */level_zero*)
spoke_add_level_zero_run(interop/level_zero_strangers system interop_test */level_zero*
  SPOKE_ZE_TEST_PEERS=0)
