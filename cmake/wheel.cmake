# For pip's builds, ahead of project(): says at once what is missing, and picks the compiler.
# Whoever names a compiler in CMAKE_ARGS brings a toolchain of their own.
if(CMAKE_CXX_COMPILER)
  return()
endif()

execute_process(WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/.. OUTPUT_VARIABLE missing COMMAND bash -c
  [[source scripts/common.sh; hash dpkg-query && missing_packages "${build_packages[@]}"]] ERROR_QUIET)
if(missing)
  string(REPLACE "\n" " " missing "${missing}")
  message(FATAL_ERROR "Spoke needs some Debian packages. Install them as root, and run pip again:\n"
    "  apt-get install ${missing}\n")
endif()

# scikit-build-core sets CXX to the compiler that built Python.
find_program(CMAKE_CXX_COMPILER clang++-22)
