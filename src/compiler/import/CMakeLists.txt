find_path(SPOKE_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)
find_path(SPOKE_SPIRV_TOOLS_HEADERS spirv-tools/libspirv.h REQUIRED)
find_library(SPOKE_SPIRV_TOOLS_LIBRARY NAMES SPIRV-Tools SPIRV-Tools-shared REQUIRED)
set(SPOKE_SPIRV_TRANSLATOR "" CACHE STRING "The llvm-spirv to use if it exists, before any other")

# As spoke++ compiles these headers for a kernel. The importer optimises what it takes.
spoke_embed_bitcode(library spoke::importer::library_bitcode -I${PROJECT_SOURCE_DIR}/include
  -fmath-errno -ffp-contract=on -Xclang -disable-llvm-passes)
set(library_headers math*.hpp half_type.hpp *_functions.hpp detail/rounding.hpp)
list(TRANSFORM library_headers PREPEND ${PROJECT_SOURCE_DIR}/include/sycl/)
file(GLOB library_headers ${library_headers})
add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/library.cpp APPEND DEPENDS ${library_headers})

# Writes FILE.inc: a {number, "name"} for each match of `pattern` in one of SPIR-V's headers.
function(spoke_list_spirv_names file header pattern entry)
  file(READ ${SPOKE_SPIRV_HEADERS}/spirv/unified1/${header} text)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  list(TRANSFORM matches REPLACE "${pattern}" "${entry},\n")
  list(JOIN matches "" entries)
  file(CONFIGURE OUTPUT ${file}.inc CONTENT "${entries}")
endfunction()
spoke_list_spirv_names(capabilities spirv.hpp " Capability([A-Za-z0-9]+) = ([0-9]+)," "{\\2, \"\\1\"}")
spoke_list_spirv_names(builtin_variables spirv.hpp " BuiltIn([A-Za-z0-9]+) = ([0-9]+)," "{\\2, \"\\1\"}")
spoke_list_spirv_names(opencl_functions extinst.opencl.std.100.grammar.json
  "\"opname\"[ :]*\"([a-z0-9_]+)\",[ \r\n]*\"opcode\"[ :]*([0-9]+)" "{\\2, \"\\1\"}")

add_library(spoke_importer STATIC
  build_entries.cpp find_needs.cpp flatten_address_spaces.cpp inline_functions.cpp
  place_variables.cpp read_ir.cpp run_importer.cpp
  builtins/arithmetic.cpp builtins/atomics.cpp builtins/builtin_call.cpp builtins/conversions.cpp
  builtins/groups.cpp builtins/lower_builtins.cpp builtins/memory.cpp builtins/printf.cpp
  builtins/relations.cpp builtins/work_items.cpp
  spirv/binary.cpp spirv/check.cpp spirv/read_declarations.cpp spirv/read_instructions.cpp
  spirv/read_spirv.cpp spirv/tidy.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/library.cpp)
target_include_directories(spoke_importer SYSTEM PRIVATE
  ${SPOKE_SPIRV_HEADERS} ${SPOKE_SPIRV_TOOLS_HEADERS} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(spoke_importer PUBLIC spoke_jit ${SPOKE_SPIRV_TOOLS_LIBRARY})

add_executable(spoke_import main.cpp)
target_compile_definitions(spoke_import PRIVATE SPOKE_SPIRV_TRANSLATOR="${SPOKE_SPIRV_TRANSLATOR}")
target_link_libraries(spoke_import PRIVATE spoke_importer)
target_link_options(spoke_import PRIVATE LINKER:--build-id)
set_target_properties(spoke_import PROPERTIES
  OUTPUT_NAME spoke-import RUNTIME_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})
