add_library(spoke_support STATIC
  build_id.cpp cache_directory.cpp child_process.cpp debugging.cpp files.cpp fmt_library.cpp
  fork.cpp host_memory.cpp import_request.cpp library_loader.cpp replace_file.cpp settings.cpp
  shared_library.cpp shutdown.cpp)
target_include_directories(spoke_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(spoke_support SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(spoke_support PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
