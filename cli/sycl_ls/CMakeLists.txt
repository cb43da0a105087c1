add_executable(sycl-ls main.cpp)
target_include_directories(sycl-ls PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sycl-ls PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sycl-ls PRIVATE spoke)
set_target_properties(sycl-ls PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
