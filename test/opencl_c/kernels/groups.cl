#include "check.h"

TEST(ids) {
  BEGIN;
  CHECK(get_work_dim() == 1 && get_global_size(0) == 96 && get_local_size(0) == 24);
  CHECK(get_num_groups(0) == 4 && get_enqueued_local_size(0) == 24 && get_global_offset(0) == 0);
  CHECK(get_global_id(0) == get_group_id(0) * 24 + get_local_id(0));
  CHECK(get_global_id(1) == 0 && get_global_size(2) == 1 && get_local_size(I(uint, 1)) == 1);
  CHECK(get_local_id(I(uint, 0)) == get_local_linear_id());
  DONE;
}

// Runs as 2 x 1 x 2 groups of 4 x 3 x 2 work-items, from the offset 100, 200, 300.
TEST(ids_in_three_dimensions) {
  BEGIN;
  CHECK(get_work_dim() == 3);
  CHECK(get_global_size(0) == 8 && get_global_size(1) == 3 && get_global_size(2) == 4);
  CHECK(get_local_size(0) == 4 && get_local_size(1) == 3 && get_local_size(2) == 2);
  for (uint axis = zero; axis < 3; ++axis) {
    CHECK(get_global_offset(axis) == 100 * (axis + 1));
    CHECK(get_num_groups(axis) == (axis == 1 ? 1 : 2));
    CHECK(get_global_id(axis) ==
          get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis));
  }
  CHECK(get_local_linear_id() == get_local_id(0) + 4 * get_local_id(1) + 12 * get_local_id(2));
  CHECK(get_global_linear_id() ==
        get_global_id(0) - 100 + 8 * (get_global_id(1) - 200) + 24 * (get_global_id(2) - 300));
  CHECK(work_group_broadcast((int)get_local_linear_id(), 3, 1, 1) == 19);
  DONE;
}

// `restrict` must not let a value be kept across a barrier.
int sum_of(local int* restrict values, int id) {
  for (int half_size = 16; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < half_size && id + half_size < 24) values[id] += values[id + half_size];
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  return values[0];
}

TEST(local_variables) {
  BEGIN;
  local char letters[3];
  local float4 vectors[24];
  local int values[24];
  const int id = get_local_id(0);
  if (id < 3) letters[id] = 'a' + id;
  vectors[id] = id;
  values[id] = get_global_id(0);
  CHECK(sum_of(values, id) == 276 + 576 * get_group_id(0));
  CHECK(letters[2] == 'c' && vectors[23 - id].w == 23 - id && (size_t)vectors % 16 == 0);
  DONE;
}

TEST(work_group_functions) {
  BEGIN;
  const int id = get_local_id(0);
  CHECK(work_group_all(id < 24) != 0);
  CHECK(work_group_all(id < 23) == 0);
  CHECK(work_group_any(id & 16) != 0);
  CHECK(work_group_broadcast(id * 0.5f, 21) == 10.5f);
  CHECK(work_group_reduce_add((long)id << 32) == 276L << 32);
  CHECK(work_group_reduce_min(id - 5) == -5);
  CHECK(work_group_reduce_max((uint)(id - 5)) == UINT_MAX);
  CHECK(work_group_scan_inclusive_add((float)id) == id * (id + 1) / 2);
  CHECK(work_group_scan_exclusive_max(id) == (id == 0 ? INT_MIN : id - 1));
  DONE;
}

#pragma OPENCL EXTENSION cl_khr_subgroups : enable
TEST(sub_group_functions) {
  BEGIN;
  const uint id = get_sub_group_local_id(), size = get_sub_group_size();
  const uint most = get_max_sub_group_size(), first = get_sub_group_id() * most;
  CHECK(get_local_id(0) == first + id && size == min(most, 24 - first));
  CHECK(get_num_sub_groups() == (24 + most - 1) / most);
  CHECK(sub_group_all(id < size) != 0);
  CHECK((sub_group_any(id == 1) != 0) == (size > 1));
  CHECK(sub_group_broadcast((ulong)get_local_id(0) << 32, size - 1) >> 32 == first + size - 1);
  CHECK(sub_group_reduce_add(id) == size * (size - 1) / 2);
  CHECK(sub_group_scan_inclusive_max(-1.0f * id) == 0);
  CHECK(sub_group_scan_exclusive_min((char)(id - 3)) == (id == 0 ? CHAR_MAX : -3));
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);

  CHECK(sub_group_shuffle((short)-id, size - 1 - id) == (short)(id + 1 - size));
  const float partner = sub_group_shuffle_xor((float)id, 1);
  const uint next = sub_group_shuffle_down(id, 1), before = sub_group_shuffle_up(id, 1);
  CHECK((id ^ 1) >= size || partner == (id ^ 1));
  CHECK((id + 1 == size || next == id + 1) && (id == 0 || before == id - 1));
  DONE;
}
