# The Python package. A wheel's build names its interpreter, and the tests use the environment that
# scripts/test makes.
if(NOT SKBUILD)
  set(SPOKE_PYTHON ${PROJECT_SOURCE_DIR}/build/test-python/bin/python CACHE FILEPATH
    "A Python that has nanobind, NumPy and pytest")
  if(NOT SPOKE_BUILD_TESTS OR NOT EXISTS ${SPOKE_PYTHON})
    return()
  endif()
  set(Python_EXECUTABLE ${SPOKE_PYTHON})
endif()

find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or later, with its headers. "
    "On Debian, run: apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(spoke_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN spoke
  devices.cpp in_flight.cpp launch.cpp memory.cpp module.cpp programs.cpp queues.cpp waiting.cpp)
target_include_directories(spoke_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(spoke_python PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spoke_python PRIVATE spoke)

# The package's folder is also the prefix of an installation. The build tree gets one made of links.
set(package ${PROJECT_BINARY_DIR}/site-packages/spoke)
set_target_properties(spoke_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN/lib)
if(SKBUILD)
  install(TARGETS spoke_python DESTINATION .)
  # Python code that loads dpctl's C API looks for it beside the package's modules.
  set_property(TARGET DPCTLSyclInterface APPEND PROPERTY INSTALL_RPATH $ORIGIN/lib)
  install(TARGETS DPCTLSyclInterface LIBRARY DESTINATION . NAMELINK_SKIP)
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/spoke/*.py*)
foreach(path IN LISTS sources ITEMS ${SPOKE_BIN_DIR} ${SPOKE_LIB_DIR} ${PROJECT_BINARY_DIR}/include)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

add_subdirectory(../tests tests)
