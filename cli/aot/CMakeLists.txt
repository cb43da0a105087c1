add_library(spoke_aot_options STATIC options.cpp)
target_include_directories(spoke_aot_options PUBLIC ${PROJECT_SOURCE_DIR}/cli)
target_compile_definitions(spoke_aot_options PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spoke_aot_options PUBLIC spoke_support)

add_library(spoke_aot_module MODULE in_place_of_main.cpp)
target_link_libraries(spoke_aot_module PRIVATE spoke_aot_options)
set_target_properties(spoke_aot_module PROPERTIES
  OUTPUT_NAME spoke-aot LIBRARY_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})

add_executable(spoke-aot main.cpp)
target_link_libraries(spoke-aot PRIVATE spoke_aot_options)
set_target_properties(spoke-aot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR})
add_dependencies(spoke-aot spoke_aot_module)

install(TARGETS spoke-aot DESTINATION bin)
install(TARGETS spoke_aot_module DESTINATION lib/spoke)
