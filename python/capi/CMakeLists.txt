add_library(DPCTLSyclInterface SHARED commands.cpp current_queue.cpp devices.cpp errors.cpp
  events.cpp handles.cpp memory.cpp programs.cpp queues.cpp selection.cpp)
target_include_directories(DPCTLSyclInterface PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(DPCTLSyclInterface PRIVATE SPOKE_CLANG_VERSION="${LLVM_VERSION}")
target_link_libraries(DPCTLSyclInterface PRIVATE spoke spoke_support)
target_link_options(DPCTLSyclInterface PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
set_target_properties(DPCTLSyclInterface PROPERTIES SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR} BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
install(TARGETS DPCTLSyclInterface DESTINATION lib)
