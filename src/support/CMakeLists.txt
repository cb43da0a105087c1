add_library(spoke_support STATIC cache_directory.cpp files.cpp host_memory.cpp
  settings.cpp shared_library.cpp)
target_include_directories(spoke_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spoke_support PUBLIC fmt::fmt-header-only ${CMAKE_DL_LIBS} Threads::Threads)
