# The parts that need no device, which tests link on their own.
add_library(spoke_planning STATIC
  access_tracker.cpp device_filter.cpp device_work.cpp inventory.cpp launch_limits.cpp object.cpp)
target_include_directories(spoke_planning PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spoke_planning PUBLIC spoke_support)

# Without the backends, so that tests can supply their own.
add_library(spoke_runtime OBJECT
  accessor.cpp buffer.cpp closure_memory.cpp command.cpp command_group.cpp context.cpp
  device_facts.cpp device_variables.cpp discovery.cpp errors.cpp event.cpp exit_rescue.cpp
  forked_child.cpp graph.cpp hardware_facts.cpp host_threads.cpp lane.cpp library_unloading.cpp
  memory_command.cpp pixels.cpp queue.cpp release_at_exit.cpp selection.cpp storage.cpp
  stream_logs.cpp stream_text.cpp sub_devices.cpp user_mutex.cpp usm.cpp
  bundles/application_code.cpp bundles/application_kernels.cpp bundles/bundle.cpp
  bundles/kernel_setup.cpp bundles/kernel_signature.cpp bundles/make_bundles.cpp
  interop/backends.cpp interop/buffers.cpp interop/devices.cpp interop/foreign_events.cpp
  interop/host_task.cpp interop/native_image.cpp interop/native_storage.cpp interop/openmp.cpp
  interop/peers.cpp interop/programs.cpp interop/queues.cpp interop/shared_lane.cpp
  trace/stream_trace.cpp)
target_link_libraries(spoke_runtime PUBLIC spoke_planning)

add_library(spoke SHARED backends.cpp opencl_errors.cpp prepare_kernels.cpp static_guards.cpp)
target_link_libraries(spoke PRIVATE
  spoke_runtime spoke_kernel_table spoke_backend_cpu spoke_backend_cuda spoke_backend_opencl
  spoke_backend_level_zero)
add_dependencies(spoke spoke_compile_tool)
# It is never unloaded, because its threads may outlive the library that opened it.
target_link_options(spoke PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--undefined=__spoke_register_image,--undefined=__spoke_unregister_image
  LINKER:--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort
  LINKER:-Bsymbolic-functions,--no-undefined,-z,nodelete)
set_target_properties(spoke PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${SPOKE_LIB_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
