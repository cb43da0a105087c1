spoke_embed_bitcode(libclc_repairs spoke::nvptx::libclc_repairs_bitcode)

add_library(spoke_target_nvptx STATIC
  branch_back_when_true.cpp
  build_entry.cpp
  chain_strides.cpp
  flatten_constants.cpp
  link_math.cpp
  lower_atomics.cpp
  lower_collectives.cpp
  lower_failures.cpp
  lower_ids.cpp
  lower_printf.cpp
  pair_sines.cpp
  plan_unrolling.cpp
  retarget.cpp
  split_loop_indices.cpp
  target.cpp
  use_math_instructions.cpp
  warp.cpp
  widen_operations.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/libclc_repairs.cpp)
target_link_libraries(spoke_target_nvptx PUBLIC spoke_jit spoke_ir)
