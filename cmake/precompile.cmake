# Most of the time to compile a source file goes to the same few headers, so they are parsed once.

# spoke_precompile(name headers...): a precompiled header for `spoke_use_precompiled`.
function(spoke_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_precompile_headers(${name} PRIVATE ${ARGN})
  # ccache can reuse only a header that holds no time.
  target_compile_options(${name} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

function(spoke_targets_below result folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    spoke_targets_below(below ${child})
    list(APPEND targets ${below})
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Gives it to the libraries in a folder and below. Programs differ in their options, and cannot.
function(spoke_use_precompiled name folder)
  spoke_targets_below(targets ${folder})
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(launcher ${target} CXX_COMPILER_LAUNCHER)
    if(type MATCHES "^(STATIC|SHARED|MODULE|OBJECT)_LIBRARY$" AND NOT launcher MATCHES with-spoke)
      target_precompile_headers(${target} REUSE_FROM ${name})
    endif()
  endforeach()
endfunction()

# Gives it to the GoogleTest programs that have no options of their own.
function(spoke_use_precompiled_in_tests name folder)
  spoke_targets_below(targets ${folder})
  get_target_property(usual ${name} COMPILE_OPTIONS)
  foreach(target IN LISTS targets)
    get_target_property(options ${target} COMPILE_OPTIONS)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(REMOVE_ITEM options ${usual})
    if(GTest::gtest_main IN_LIST libraries AND NOT options)
      target_compile_options(${target} PRIVATE -fPIC)
      target_precompile_headers(${target} REUSE_FROM ${name})
    endif()
  endforeach()
endfunction()

block()
  set(standard <algorithm> <atomic> <chrono> <condition_variable> <deque> <filesystem> <functional>
    <map> <memory> <memory_resource> <mutex> <optional> <span> <string> <thread> <unordered_map>
    <variant> <vector>)
  spoke_precompile(spoke_standard_headers ${standard})
  spoke_precompile(spoke_llvm_headers ${standard} <llvm/Analysis/LoopInfo.h>
    <llvm/Analysis/ValueTracking.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
    <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
    <llvm/Target/TargetMachine.h>)
  target_include_directories(spoke_llvm_headers SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

  get_property(folders DIRECTORY PROPERTY SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    if(folder MATCHES "/src/compiler$")
      spoke_use_precompiled(spoke_llvm_headers ${folder})
    else()
      spoke_use_precompiled(spoke_standard_headers ${folder})
    endif()
  endforeach()
endblock()
