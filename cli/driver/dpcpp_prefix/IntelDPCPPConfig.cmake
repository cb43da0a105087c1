# The older name of IntelSYCL's package, which made every C++ file of the project SYCL.
include("${CMAKE_CURRENT_LIST_DIR}/../IntelSYCL/IntelSYCLConfig.cmake")
set(CMAKE_CXX_FLAGS "${SYCL_CXX_FLAGS}")
