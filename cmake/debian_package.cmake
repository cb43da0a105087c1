# `cpack` in the build folder makes spoke_VERSION_amd64.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TXZ)
set(CPACK_PACKAGE_NAME spoke)
set(CPACK_PACKAGE_CONTACT "The Spoke project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SYCL 2020 compiler and runtime")
set(CPACK_PACKAGE_DESCRIPTION
  "One compile gives one binary for the CPU, NVIDIA GPUs, OpenCL and Level Zero.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# dpkg-shlibdeps adds the libraries to these programs, which Spoke runs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, clang-22, lld-22")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, libze1")
include(CPack)
