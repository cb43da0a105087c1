find_path(SPOKE_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

add_library(spoke_target_spirv STATIC
  assign_address_spaces.cpp
  build_entry.cpp
  check_features.cpp
  emulate_halves.cpp
  expand_intrinsics.cpp
  expand_rare_arithmetic.cpp
  flatten_constants.cpp
  hide_negations.cpp
  instructions.cpp
  legalize_integers.cpp
  lower_atomics.cpp
  lower_collectives.cpp
  lower_failures.cpp
  lower_ids.cpp
  lower_math.cpp
  lower_printf.cpp
  module_writer.cpp
  opcodes.cpp
  share_addresses.cpp
  split_values.cpp
  target.cpp
  unify_barriers.cpp
  widen_indices.cpp
  write_kernel.cpp)
target_include_directories(spoke_target_spirv SYSTEM PRIVATE ${SPOKE_SPIRV_HEADERS})
target_link_libraries(spoke_target_spirv PUBLIC spoke_jit spoke_ir)
