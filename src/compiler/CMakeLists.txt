add_library(spoke_llvm INTERFACE)
target_include_directories(spoke_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(spoke_llvm INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_llvm INTERFACE LLVM spoke_support)

add_library(spoke_ir STATIC ir/builtins.cpp ir/math_functions.cpp)
target_link_libraries(spoke_ir PUBLIC spoke_llvm)

add_subdirectory(plugin)
add_subdirectory(jit)
add_subdirectory(cpu)
add_subdirectory(nvptx)
