add_library(spoke_driver_parts STATIC command_line.cpp dpcpp_options.cpp header_store.cpp
  precompiled_header.cpp preprocess.cpp processes.cpp response_files.cpp source_prologue.cpp
  toolchain.cpp)
target_include_directories(spoke_driver_parts PUBLIC ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(spoke_driver_parts PRIVATE SPOKE_CLANG="${SPOKE_CLANG}")
target_link_libraries(spoke_driver_parts PUBLIC spoke_support)

add_executable(spoke_driver main.cpp)
target_compile_definitions(spoke_driver PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spoke_driver PRIVATE spoke_driver_parts)
set_target_properties(spoke_driver PROPERTIES
  OUTPUT_NAME spoke++ RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR})
add_dependencies(spoke_driver spoke_pass_plugin spoke_front_end_plugin)

# spoke++ looks for the headers beside its own folder.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

# A prefix that is shared with a real clang keeps that one's configuration.
configure_file(tools.cfg ${SPOKE_BIN_DIR}/clang++.cfg COPYONLY)
install(CODE "if(NOT EXISTS \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/clang++.cfg\")
  file(INSTALL \"${SPOKE_BIN_DIR}/clang++.cfg\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
endif()")

add_subdirectory(dpcpp_prefix)
add_subdirectory(openmp_fallback)
