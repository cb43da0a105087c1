find_path(SPOKE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(spoke_kernel_table STATIC
  background_thread.cpp
  build_identity.cpp
  code_store.cpp
  compile_apart.cpp
  compiler_library.cpp
  digest.cpp
  disk_cache.cpp
  image_registry.cpp
  kernel_index.cpp
  kernel_loader.cpp
  kernel_report.cpp
  kernel_request.cpp
  kernel_table.cpp
  launch_arguments.cpp
  linkage.cpp
  portable_request.cpp
  prepared_code.cpp
  specializer.cpp
  ../trace/trace_file.cpp)
target_include_directories(spoke_kernel_table PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(spoke_kernel_table SYSTEM PRIVATE ${SPOKE_XXHASH_INCLUDE_DIR})
target_link_libraries(spoke_kernel_table PUBLIC spoke_support PRIVATE nlohmann_json::nlohmann_json)

add_executable(spoke_compile_tool compile_tool.cpp)
target_link_libraries(spoke_compile_tool PRIVATE spoke_kernel_table)
set_target_properties(spoke_compile_tool PROPERTIES
  OUTPUT_NAME spoke-compile RUNTIME_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})
