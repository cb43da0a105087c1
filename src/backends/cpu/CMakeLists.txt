add_library(spoke_backend_cpu STATIC
  cgroup.cpp
  command_ring.cpp
  commands.cpp
  discover.cpp
  job.cpp
  kernel.cpp
  local_ranks.cpp
  pool.cpp
  processor.cpp
  stream.cpp
  threads.cpp
  timeline.cpp
  topology.cpp)
target_compile_definitions(spoke_backend_cpu PRIVATE SPOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spoke_backend_cpu PUBLIC spoke_support)

# The workers outlive any dlclose, so their code must too.
target_link_options(spoke_backend_cpu INTERFACE LINKER:-z,nodelete)
