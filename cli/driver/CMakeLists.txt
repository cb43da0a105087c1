add_executable(spoke_driver command_line.cpp main.cpp response_files.cpp toolchain.cpp)
target_include_directories(spoke_driver PRIVATE ..)
target_compile_definitions(spoke_driver PRIVATE
  SPOKE_CLANG="${SPOKE_CLANG}" SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spoke_driver PRIVATE spoke_support)
set_target_properties(spoke_driver PROPERTIES
  OUTPUT_NAME spoke++ RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR})
add_dependencies(spoke_driver spoke_pass_plugin spoke_front_end_plugin)

# spoke++ looks for the headers beside its own folder.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
