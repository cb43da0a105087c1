spoke_embed_bitcode(inline_math spoke::cpu::inline_math_bitcode)

add_library(spoke_target_cpu STATIC
  barrier_regions.cpp bind_ids.cpp derive_shape.cpp emulate_collectives.cpp entry_builder.cpp
  expand_rsqrt.cpp extend_indices.cpp flow_graph.cpp form_group_loops.cpp form_range_loops.cpp item_function.cpp
  inline_hot_math.cpp link.cpp lower_group_collectives.cpp mask_schedule.cpp narrow_atomic_scopes.cpp
  place_group_variables.cpp plan_vectors.cpp registers_in_flight.cpp scalarize.cpp shape_analysis.cpp
  spread_private_memory.cpp target.cpp
  avoid_masks.cpp choose_traversal.cpp joint_rows.cpp late_atomics.cpp memory_facts.cpp stream_memory.cpp
  unroll_row_walks.cpp vector_access.cpp widen/transpose.cpp
  widen/access_groups.cpp widen/arithmetic.cpp widen/calls.cpp widen/collectives.cpp widen/guess_stride.cpp
  widen/memory.cpp widen/run_by_lanes.cpp widen/vector_builder.cpp widen/widen.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/inline_math.cpp)
target_link_libraries(spoke_target_cpu PUBLIC spoke_jit)
