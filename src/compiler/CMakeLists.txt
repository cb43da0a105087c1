add_library(spoke_llvm INTERFACE)
target_include_directories(spoke_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(spoke_llvm INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_llvm INTERFACE LLVM spoke_support)

add_library(spoke_ir STATIC ir/builtins.cpp ir/math_functions.cpp)
target_link_libraries(spoke_ir PUBLIC spoke_llvm)

set(SPOKE_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ CACHE FILEPATH "The clang that spoke++ runs")

# Compiles NAME_source.cpp to bitcode, and writes NAME.cpp, which defines the function that NAME.hpp
# declares to return it. Further arguments go to clang.
function(spoke_embed_bitcode name function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_bitcode.cmake)
  file(RELATIVE_PATH header ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${name}.hpp)
  add_custom_command(OUTPUT ${output}.cpp BYPRODUCTS ${output}.bc
    COMMAND ${SPOKE_CLANG} -std=c++20 -O1 -fno-builtin -fno-exceptions -fno-math-errno
            -ffp-contract=off -Wall -Wextra -Werror ${ARGN}
            -emit-llvm -c ${name}_source.cpp -o ${output}.bc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${output}.bc -DOUTPUT=${output}.cpp -DHEADER=${header}
            -DFUNCTION=${function} -P ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${name}_source.cpp ${script} VERBATIM)
endfunction()

add_subdirectory(plugin)
add_subdirectory(jit)
add_subdirectory(cpu)
add_subdirectory(nvptx)
add_subdirectory(spirv)
add_subdirectory(import)
