target_sources(spoke_runtime PRIVATE
  build_options.cpp imported_code.cpp included_files.cpp linked_image.cpp opencl_c_features.cpp
  run_compiler.cpp source_bundles.cpp source_cache.cpp source_objects.cpp sycl_code.cpp
  workspace.cpp)
set_source_files_properties(imported_code.cpp TARGET_DIRECTORY spoke_runtime
  PROPERTIES COMPILE_DEFINITIONS SPOKE_CLANG="${SPOKE_CLANG}")
