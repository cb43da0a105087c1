# spoke_compile_kernels(target): compiles a target of this project with the spoke++ being built,
# and links it to the runtime. Call it where the target is defined, once it has its sources.
set(SPOKE_COMPILER_FILES ${SPOKE_BIN_DIR}/spoke++
  ${SPOKE_PRIVATE_LIB_DIR}/libspoke-pass.so ${SPOKE_PRIVATE_LIB_DIR}/libspoke-front-end.so)

block()
  list(JOIN SPOKE_COMPILER_FILES ":" extra_files)
  if(SPOKE_CCACHE)
    set(ccache "\"${SPOKE_CCACHE}\"")
  endif()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/compile-with-spoke.in compile-with-spoke @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endblock()

function(spoke_compile_kernels target)
  set_target_properties(${target} PROPERTIES
    CXX_COMPILER_LAUNCHER ${PROJECT_BINARY_DIR}/compile-with-spoke BUILD_RPATH_USE_ORIGIN ON)
  get_target_property(sources ${target} SOURCES)
  set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${SPOKE_COMPILER_FILES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE spoke)
  add_dependencies(${target} spoke_driver)
endfunction()
