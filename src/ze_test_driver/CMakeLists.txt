add_library(ze_test_driver MODULE
  devices.cpp engine.cpp events.cpp executor.cpp kernels.cpp lists.cpp memory.cpp modules.cpp
  objects.cpp queues.cpp spirv_summary.cpp unused_tables.cpp)
target_include_directories(ze_test_driver SYSTEM PRIVATE ${SPOKE_LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(ze_test_driver PRIVATE spoke_opencl_icd)
# Like a vendor's driver, it shares neither a C++ library nor an operator new with the program. It
# is never unloaded, because it reports leaks when the process ends.
target_link_options(ze_test_driver PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined,-z,nodelete)
set_target_properties(ze_test_driver PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS ze_test_driver DESTINATION lib/spoke)
