cmake_minimum_required(VERSION 3.25)

if(SKBUILD)
  include(cmake/wheel.cmake)
endif()

# The plugins load into clang 22, so that is also the default compiler.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER clang++-22)
endif()

project(Spoke VERSION 0.1.0 LANGUAGES C CXX)

option(SPOKE_BUILD_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Werror)

# Looked for once, because finding it later would change every command and so rebuild everything.
if(NOT DEFINED SPOKE_CCACHE)
  find_program(SPOKE_CCACHE ccache)
endif()
if(SPOKE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${SPOKE_CCACHE})
endif()

# The build tree has the layout of an installation.
set(SPOKE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(SPOKE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(SPOKE_PRIVATE_LIB_DIR ${SPOKE_LIB_DIR}/spoke)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
# src/support/fmt_library.cpp knows the inside of version 9 only. Later ones compile more slowly.
if(fmt_VERSION VERSION_GREATER_EQUAL 10)
  add_compile_definitions(FMT_HEADER_ONLY FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(LLVM 22.1 QUIET CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Spoke needs LLVM 22 and clang 22 with their headers. scripts/demo installs "
    "them, from Debian (clang-22, llvm-22-dev, libclang-22-dev, lld-22) or from conda-forge.")
endif()

include(cmake/compile_kernels.cmake)

add_subdirectory(src/support)
add_subdirectory(src/backends/cpu)
add_subdirectory(src/backends/nvidia)
add_subdirectory(src/backends/cuda)
add_subdirectory(src/backends/spirv)
add_subdirectory(src/backends/opencl/icd)
add_subdirectory(src/backends/opencl)
add_subdirectory(src/backends/level_zero)
if(SPOKE_LEVEL_ZERO_INCLUDE_DIR)
  add_subdirectory(src/ze_test_driver)
endif()
add_subdirectory(src/runtime/kernels)
add_subdirectory(src/runtime)
add_subdirectory(src/compiler)
add_subdirectory(src/runtime/sources)  # after the compiler, whose clang it runs
add_subdirectory(cli)
add_subdirectory(python/capi)

include(cmake/precompile.cmake)
include(cmake/install.cmake)
include(cmake/debian_package.cmake)

if(SPOKE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

add_subdirectory(python/native)
if(NOT SKBUILD)
  add_subdirectory(examples)
endif()
