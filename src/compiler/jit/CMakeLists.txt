add_library(spoke_jit STATIC
  apply_variant.cpp diagnostics.cpp generate_code.cpp index_by_bytes.cpp inline_calls.cpp
  kernel_module.cpp lower_atomics.cpp pass_runner.cpp pinned_loads.cpp prepare_kernel.cpp purify_math.cpp
  entry_steps.cpp expand_math_intrinsics.cpp expand_memory_intrinsic.cpp expand_vector_cast.cpp
  normalize_control_flow.cpp
  argument_uses.cpp assume_facts.cpp choose_facts.cpp stable_rounding.cpp
  report_failures.cpp resolve_address_spaces.cpp slice_image.cpp
  lower_partial_groups.cpp provide_variables.cpp
  leader_sections.cpp provide_item_memory.cpp resolve_places.cpp run_group_scope_once.cpp share_group_variables.cpp)
target_link_libraries(spoke_jit PUBLIC spoke_ir)

add_library(spoke_targets STATIC target_for.cpp)
target_link_libraries(spoke_targets PUBLIC spoke_target_cpu spoke_target_nvptx spoke_target_spirv
  spoke_jit)

add_library(spoke_compiler SHARED compile.cpp lasting_statics.cpp link_images.cpp)
target_link_libraries(spoke_compiler PRIVATE spoke_targets)
target_link_options(spoke_compiler PRIVATE LINKER:--build-id LINKER:--no-undefined)
set_target_properties(spoke_compiler PROPERTIES
  OUTPUT_NAME spoke-compiler LIBRARY_OUTPUT_DIRECTORY ${SPOKE_PRIVATE_LIB_DIR})
