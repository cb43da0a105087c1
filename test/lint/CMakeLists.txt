# scripts/lint loads this into clang-tidy, which supplies its clang symbols.
add_library(spoke_tidy_plugin MODULE EXCLUDE_FROM_ALL own_code_only.cpp)
target_link_libraries(spoke_tidy_plugin PRIVATE spoke_llvm)
target_compile_options(spoke_tidy_plugin PRIVATE -O0)
