set(SPOKE_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ CACHE FILEPATH "The clang that spoke++ runs")

set(device_library ${CMAKE_CURRENT_BINARY_DIR}/device_library)
add_custom_command(OUTPUT ${device_library}.cpp BYPRODUCTS ${device_library}.bc
  COMMAND ${SPOKE_CLANG} -std=c++20 -O1 -Xclang -disable-llvm-passes -fno-builtin -fno-exceptions
          -fno-math-errno -ffp-contract=off -Wall -Wextra -Werror
          -emit-llvm -c device_library_source.cpp -o ${device_library}.bc
  COMMAND ${CMAKE_COMMAND} -DINPUT=${device_library}.bc -DOUTPUT=${device_library}.cpp
          -P embed_bitcode.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS device_library_source.cpp embed_bitcode.cmake VERBATIM)

add_library(spoke_pass_plugin MODULE
  check_device_code.cpp clone_device_code.cpp embed_image.cpp find_kernels.cpp find_violations.cpp
  finish_host.cpp pass_plugin.cpp remove_host_features.cpp resolve_calls.cpp symbols.cpp
  ${device_library}.cpp)
target_link_libraries(spoke_pass_plugin PRIVATE spoke_ir)

# Its clang symbols come from the compiler that loads it.
add_library(spoke_front_end_plugin MODULE front_end_plugin.cpp)
target_link_libraries(spoke_front_end_plugin PRIVATE spoke_llvm)

set_target_properties(spoke_pass_plugin PROPERTIES OUTPUT_NAME spoke-pass)
set_target_properties(spoke_front_end_plugin PROPERTIES OUTPUT_NAME spoke-front-end)
set_target_properties(spoke_pass_plugin spoke_front_end_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})
