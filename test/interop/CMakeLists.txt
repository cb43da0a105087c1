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
