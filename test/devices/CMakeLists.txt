spoke_add_unit_test(selection_test selection_test.cpp LIBRARIES spoke_planning)

find_package(OpenCL REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_library(fake_opencl_driver MODULE fake_driver.cpp)
target_link_libraries(fake_opencl_driver PRIVATE spoke_opencl_icd)

add_executable(devices_application application.cpp)
target_compile_definitions(devices_application PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(devices_application PRIVATE OpenCL::OpenCL)
spoke_compile_kernels(devices_application)

set(environment
  PYTHONDONTWRITEBYTECODE=1
  SPOKE_CACHE_DIR=${SPOKE_TEST_CACHE_DIR}
  SYCL_LS=$<TARGET_FILE:sycl-ls>
  APPLICATION=$<TARGET_FILE:devices_application>
  FAKE_DRIVER=$<TARGET_FILE:fake_opencl_driver>
  INTEL=${SPOKE_TEST_INTEL_DRIVER}
  POCL=${SPOKE_TEST_POCL_DRIVER}
  NEW_LOADER=${SPOKE_TEST_DRIVERS_DIR}/pocl/lib/libOpenCL.so.1
  DEBIAN_POCL=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libpocl.so.2)
foreach(name discovery_test sycl_ls_test)
  add_test(NAME devices/${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py --verbose)
  spoke_use_test_drivers(devices/${name})
  set_tests_properties(devices/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
