add_library(spoke_driver_parts STATIC command_line.cpp dpcpp_options.cpp header_demands.cpp
  header_recipe.cpp header_store.cpp installed_headers.cpp precompiled_header.cpp preprocess.cpp
  processes.cpp response_files.cpp source_prologue.cpp toolchain.cpp)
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

# The precompiled headers of installed_headers.hpp. They would be most of a wheel.
if(NOT SKBUILD)
  add_executable(spoke-precompile precompile_main.cpp)
  target_link_libraries(spoke-precompile PRIVATE spoke_driver_parts)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spoke-prefix)
  foreach(part IN ITEMS include lib)
    file(CREATE_LINK ../../../${part} ${CMAKE_CURRENT_BINARY_DIR}/spoke-prefix/${part} SYMBOLIC)
  endforeach()
  configure_file(overlay.json ${SPOKE_PRIVATE_LIB_DIR}/headers/overlay.json COPYONLY)
  foreach(options IN ITEMS "-O0;-std=gnu++17" "-O2;-std=gnu++17" "-O2;-std=c++17")
    string(JOIN "" name sycl ${options})
    string(MAKE_C_IDENTIFIER ${name} name)
    set(header ${SPOKE_PRIVATE_LIB_DIR}/headers/${name}.pch)
    add_custom_command(OUTPUT ${header}
      COMMAND spoke-precompile ${header} ${name}.d ${options}
      DEPENDS spoke-precompile spoke_front_end_plugin spoke_pass_plugin DEPFILE ${name}.d VERBATIM)
    list(APPEND installed_headers ${header})
  endforeach()
  add_custom_target(spoke_installed_headers ALL DEPENDS ${installed_headers})
  install(DIRECTORY ${SPOKE_PRIVATE_LIB_DIR}/headers DESTINATION lib/spoke)
endif()

# A prefix that is shared with a real clang keeps that one's configuration.
configure_file(tools.cfg ${SPOKE_BIN_DIR}/clang++.cfg COPYONLY)
install(CODE "if(NOT EXISTS \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/clang++.cfg\")
  file(INSTALL \"${SPOKE_BIN_DIR}/clang++.cfg\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
endif()")

add_subdirectory(dpcpp_prefix)
add_subdirectory(openmp_fallback)
