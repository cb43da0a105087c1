# Answers find_package(IntelSYCL) with Spoke: add_sycl_to_target, the target IntelSYCL::SYCL_CXX and
# the SYCL_* variables. The target and the flags need spoke++ or this prefix's icpx as the compiler.
include(CMakeFindDependencyMacro)
find_dependency(Spoke CONFIG PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../../../cmake/Spoke" NO_DEFAULT_PATH)

get_filename_component(SYCL_PACKAGE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(SYCL_COMPILER "${SYCL_PACKAGE_DIR}/bin/icpx")
set(SYCL_INCLUDE_DIR "${SYCL_PACKAGE_DIR}/include")
set(SYCL_INCLUDE_SYCL_DIR "${SYCL_INCLUDE_DIR}/sycl")
set(SYCL_LIBRARY_DIR "${SYCL_PACKAGE_DIR}/lib")
set(SYCL_LIBRARY "${SYCL_LIBRARY_DIR}/libsycl.so")
set(SYCL_LANGUAGE_VERSION 202012)
set(SYCL_IMPLEMENTATION_ID "${CMAKE_CXX_COMPILER_ID}")
set(SYCL_FLAGS -fsycl)
set(SYCL_LINK_FLAGS -fsycl)
set(SYCL_CXX_FLAGS "${CMAKE_CXX_FLAGS} -fsycl")

if(NOT TARGET IntelSYCL::SYCL_CXX)
  add_library(IntelSYCL::SYCL_CXX INTERFACE IMPORTED)
  set_target_properties(IntelSYCL::SYCL_CXX PROPERTIES
    INTERFACE_COMPILE_OPTIONS "${SYCL_FLAGS}"
    INTERFACE_LINK_OPTIONS "${SYCL_LINK_FLAGS}"
    INTERFACE_LINK_LIBRARIES Spoke::spoke)
endif()
