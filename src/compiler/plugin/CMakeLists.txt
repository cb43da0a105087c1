spoke_embed_bitcode(device_library spoke::plugin::device_library_bitcode -Xclang -disable-llvm-passes
  -Wno-return-type-c-linkage)

add_library(spoke_pass_plugin MODULE
  adopt_device_parse.cpp
  check_device_code.cpp clone_device_code.cpp embed_image.cpp find_kernels.cpp find_requirements.cpp
  find_violations.cpp finish_host.cpp pass_plugin.cpp read_attributes.cpp remove_host_features.cpp
  remove_long_double.cpp resolve_calls.cpp specialization_constants.cpp symbols.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/device_library.cpp)
target_link_libraries(spoke_pass_plugin PRIVATE spoke_ir)

# Its clang symbols come from the compiler that loads it.
add_library(spoke_front_end_plugin MODULE
  check_captures.cpp define_free_functions.cpp device_parse.cpp front_end_plugin.cpp
  hint_attributes.cpp identify_kernels.cpp list_names.cpp
  restrict_attribute.cpp
  target_macros.cpp)
target_link_libraries(spoke_front_end_plugin PRIVATE spoke_llvm)
target_link_options(spoke_front_end_plugin PRIVATE LINKER:--build-id)

set_target_properties(spoke_pass_plugin PROPERTIES OUTPUT_NAME spoke-pass)
set_target_properties(spoke_front_end_plugin PROPERTIES OUTPUT_NAME spoke-front-end)
set_target_properties(spoke_pass_plugin spoke_front_end_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})
