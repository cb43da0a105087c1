spoke_embed_bitcode(inline_math spoke::cpu::inline_math_bitcode)

add_library(spoke_target_cpu STATIC
  avoid_masks.cpp barrier_regions.cpp bind_ids.cpp choose_traversal.cpp derive_shape.cpp
  emulate_collectives.cpp emulate_gathers.cpp entry_builder.cpp expand_rsqrt.cpp extend_indices.cpp
  flow_graph.cpp form_group_loops.cpp form_range_loops.cpp inline_hot_math.cpp item_function.cpp
  joint_rows.cpp late_atomics.cpp link.cpp lower_group_collectives.cpp mask_schedule.cpp
  memory_facts.cpp narrow_atomic_scopes.cpp place_group_variables.cpp plan_vectors.cpp
  registers_in_flight.cpp scalarize.cpp select_from_small_arrays.cpp shape_analysis.cpp
  skip_idle_updates.cpp
  split_sums.cpp
  spread_private_memory.cpp step_estimate.cpp stream_memory.cpp target.cpp unroll_row_walks.cpp
  vector_access.cpp widen/access_groups.cpp widen/arithmetic.cpp widen/calls.cpp
  widen/collectives.cpp widen/guess_stride.cpp widen/memory.cpp widen/run_by_lanes.cpp
  widen/transpose.cpp widen/vector_builder.cpp widen/widen.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/inline_math.cpp)
target_link_libraries(spoke_target_cpu PUBLIC spoke_jit)
