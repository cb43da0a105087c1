#include "check.h"

// The sum of 96 halves is exact in any order.
TEST(floating_atomics) {
  BEGIN;
  local atomic_float in_group;
  global atomic_float* sum = (global atomic_float*)memory;
  global atomic_double* wide = (global atomic_double*)memory + 2 + get_global_id(0);
  if (get_local_id(0) == 0) atomic_init(&in_group, 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_max(&in_group, 0.5f * get_local_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(atomic_load(&in_group) == 11.5f);

  CHECK(atomic_fetch_sub(wide, 0.25) == 0 && atomic_fetch_min(wide, -3.0) == -0.25);
  CHECK(atomic_fetch_add(wide, 1.0) == -3 && atomic_load(wide) == -2);
  atomic_fetch_add(sum, 0.5f);
  if (atomic_fetch_add((global atomic_int*)memory + 1, 1) == 95) CHECK(atomic_load(sum) == 48);
  DONE;
}

global int visits[2] = {7, 0};
global int* global second_visit = visits + 1;

TEST(program_scope_variables) {
  BEGIN;
  CHECK(visits[0] == 7 && second_visit == &visits[1]);
  atomic_xchg(second_visit, 1);
  CHECK(atomic_add(&visits[1], 0) == 1);
  DONE;
}

kernel void prints(int zero) {
  const float4 reals = (float4)(1, -2.5f, 3, zero);
  printf("%d%% %s %#x %lu %5.1f %c|%.1v4hlf|%v2hhd|%v3hx|%v2ld\n", zero - 3, "of", 255U, 1UL << 40,
         reals.y, 'k', reals, (char2)(-1, 2), (ushort3)(65535, 10, 11), (long2)(-1L << 33, 4));
}
