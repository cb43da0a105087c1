# find_package(Spoke) gives:
#   add_sycl_to_target(TARGET t)  compiles t's C++ sources with spoke++, whatever the project's compiler
#   Spoke::spoke                  the runtime and its headers
#   Spoke_COMPILER                the path of spoke++
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Spoke_FOUND FALSE)
  set(Spoke_NOT_FOUND_MESSAGE "Spoke needs CMake 3.21 or later, and this is ${CMAKE_VERSION}")
  return()
endif()

get_filename_component(Spoke_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(Spoke_COMPILER "${Spoke_PREFIX}/bin/spoke++")

if(NOT TARGET Spoke::spoke)
  add_library(Spoke::spoke SHARED IMPORTED)
  set_target_properties(Spoke::spoke PROPERTIES
    IMPORTED_LOCATION "${Spoke_PREFIX}/lib/libspoke.so"
    INTERFACE_INCLUDE_DIRECTORIES "${Spoke_PREFIX}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()

# SOURCES is accepted because other implementations take it; the whole target is compiled as SYCL.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT TARGET "${arg_TARGET}" OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Call add_sycl_to_target(TARGET name) with a target that already exists")
  endif()
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  set(launcher "${prefix}/bin/spoke++" --in-place-of)
  set_target_properties(${arg_TARGET} PROPERTIES
    CXX_COMPILER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
  # target_link_libraries would tie the project to one of that command's two signatures.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Spoke::spoke)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Spoke::spoke)
endfunction()
