find_path(SPOKE_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
if(NOT SPOKE_LEVEL_ZERO_INCLUDE_DIR)
  message(NOTICE "Building without Level Zero, whose headers are missing (libze-dev in Debian).")
  add_library(spoke_backend_level_zero STATIC not_built.cpp)
  target_link_libraries(spoke_backend_level_zero PUBLIC spoke_support)
  return()
endif()

add_library(spoke_backend_level_zero STATIC
  channel.cpp
  clock.cpp
  context.cpp
  device.cpp
  driver.cpp
  event_pool.cpp
  kernel.cpp
  native_objects.cpp
  platform.cpp
  stream.cpp
  transfers.cpp)
target_include_directories(spoke_backend_level_zero SYSTEM PUBLIC ${SPOKE_LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(spoke_backend_level_zero PUBLIC spoke_spirv_backend)
