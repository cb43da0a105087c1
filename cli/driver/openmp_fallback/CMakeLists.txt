# Debian allows one version of LLVM's OpenMP at a time, and it is often not clang 22's. This folder
# lends clang that version's omp.h and library, and spoke++ has it searched last.
file(GLOB headers ${LLVM_TOOLS_BINARY_DIR}/../../llvm-*/lib/clang/*/include/omp.h)
if(NOT headers)
  return()
endif()
list(GET headers 0 header)
file(REAL_PATH ${header} header)

set(folder ${SPOKE_PRIVATE_LIB_DIR}/openmp)
file(CONFIGURE OUTPUT ${folder}/omp.h CONTENT "#include \"${header}\"\n")
file(CONFIGURE OUTPUT ${folder}/libomp.so CONTENT "INPUT(-l:libomp.so.5 -lspoke-openmp)\n")

add_library(spoke_openmp STATIC newer_calls.cpp)
set_target_properties(spoke_openmp PROPERTIES
  OUTPUT_NAME spoke-openmp ARCHIVE_OUTPUT_DIRECTORY ${folder})
add_dependencies(spoke_driver spoke_openmp)

install(DIRECTORY ${folder} DESTINATION lib/spoke)
