spoke_add_unit_test(runtime_test planning_test.cpp migration_test.cpp simulated_gpus.cpp
  LIBRARIES spoke_runtime spoke_kernel_table spoke_backend_cpu)

spoke_add_kernel_test(buffer_test accessor_test.cpp buffer_sharing_test.cpp buffer_test.cpp)
spoke_add_kernel_test(image_test image_test.cpp)
spoke_add_kernel_test(stream_test stream_test.cpp)

spoke_add_kernel_test(api_test
  device_test.cpp process_test.cpp queue_test.cpp
  sub_device_test.cpp)

spoke_add_kernel_test(bundle_test bundle_test.cpp external_functions.cpp)

spoke_add_kernel_test(extensions_test extensions/commands_test.cpp extensions/kernels_test.cpp
  extensions/numbers_test.cpp extensions/other_file.cpp)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME split_headers_test
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/split_headers_test.py
    ${SPOKE_BIN_DIR}/spoke++ ${PROJECT_SOURCE_DIR}/include)
