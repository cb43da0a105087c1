find_path(SPOKE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(spoke_kernel_table STATIC
  code_store.cpp
  compiler_library.cpp
  digest.cpp
  disk_cache.cpp
  image_registry.cpp
  kernel_index.cpp
  kernel_table.cpp
  linkage.cpp)
target_include_directories(spoke_kernel_table PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(spoke_kernel_table SYSTEM PRIVATE ${SPOKE_XXHASH_INCLUDE_DIR})
target_link_libraries(spoke_kernel_table PUBLIC spoke_support)
