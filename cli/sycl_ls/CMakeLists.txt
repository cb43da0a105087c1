find_package(nlohmann_json REQUIRED)

add_library(sycl_ls_check OBJECT check.cpp)
spoke_compile_kernels(sycl_ls_check)

add_executable(sycl-ls child.cpp json.cpp main.cpp report.cpp survey.cpp text.cpp)
target_include_directories(sycl-ls PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sycl-ls PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sycl-ls PRIVATE
  sycl_ls_check spoke spoke_support nlohmann_json::nlohmann_json)
set_target_properties(sycl-ls PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${SPOKE_BIN_DIR} BUILD_RPATH_USE_ORIGIN ON)
