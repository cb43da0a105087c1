#include "check.h"

TEST(vector_loads_and_stores) {
  BEGIN;
  global short* own = (global short*)memory + 16 * get_global_id(0);
  vstore3((short3)(1, 2, 3), I(size_t, 1), own);
  vstore8((short8)(4, 5, 6, 7, 8, 9, 10, 11), 0, own + 7);
  CHECK(own[2] == 0 && own[3] == 1 && own[5] == 3 && own[6] == 0 && own[14] == 11);
  SAME(vload4(I(size_t, 1), own + 1), (short4)(3, 0, 4, 5));
  SAME(vload3(3, own), (short3)(6, 7, 8));

  float numbers[6] = {0, 1, 2, 3, 4, 5};
  vstore2(-vload2(I(size_t, 2), numbers), 0, numbers + 1);
  CHECK(numbers[1] == -4 && numbers[2] == -5 && numbers[3] == 3);
  DONE;
}

TEST(halves_in_memory) {
  BEGIN;
  global ushort* bits = (global ushort*)memory + 16 * get_global_id(0);
  global half* own = (global half*)bits;
  const float between = F(-1 - 0x1p-12f);
  vstore_half(between, 0, own);
  vstore_half_rtn(between, 1, own);
  vstore_half2_rtp((float2)(between, -between), 1, own);
  vstore_half_rtz(F(1e9f), 4, own);
  vstorea_half3((float3)(F(0x1p-24f), 2, 3), 2, own);
  barrier(CLK_GLOBAL_MEM_FENCE);  // the two pointers are not known to meet
  CHECK(bits[0] == 0xbc00 && bits[1] == 0xbc01 && bits[2] == 0xbc00 && bits[3] == 0x3c01);
  CHECK(bits[4] == 0x7bff && bits[8] == 1 && bits[10] == 0x4200);
  CHECK(vload_half(I(size_t, 4), own) == 65504);
  SAME(vload_half3(3, own), (float3)(2, 3, 0));
  SAME(vloada_half3(2, own), (float3)(0x1p-24f, 2, 3));
  DONE;
}

// Each finite half comes back, and the midpoint to the next one goes to the even neighbour.
TEST(every_half) {
  BEGIN;
  global ushort* bits = (global ushort*)memory + 4 * get_global_id(0);
  global half* own = (global half*)bits;
  for (uint size = get_global_id(0); size < 0x7c00; size += 96) {
    const uint sign = size % 3 == 0 ? 0x8000 : 0, exponent = max(size >> 10, 1U);
    const float unit = as_float(sign << 16 | (exponent + 102) << 23);
    const float exact = unit * (size - (exponent - 1) * 1024);
    vstore2((ushort2)(sign | size, 0), 0, bits);
    CHECK(vload_half(0, own) == exact);
    vstore_half2((float2)(exact, exact + unit / 2), 0, own);
    vstore_half_rtz(exact + unit * 0.75f, 2, own);
    SAME(vload3(0, bits), (ushort3)(sign | size, sign | (size + size % 2), sign | size));
  }
  vstore_half2((float2)(F(-INFINITY), F(NAN)), 0, own);
  CHECK(vload_half(0, own) == -INFINITY && isnan(vload_half(1, own)));
  DONE;
}

TEST(copies_by_the_group) {
  BEGIN;
  local int2 pairs[50];
  local int odd[50];
  global int* own = memory + 256 * get_group_id(0);
  for (int i = get_local_id(0); i < 100; i += get_local_size(0)) own[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  prefetch(own, 100);

  event_t copied = async_work_group_copy(pairs, (global int2*)own, I(size_t, 50), 0);
  copied = async_work_group_strided_copy(odd, own + 1, 50, 2, copied);
  wait_group_events(1, &copied);
  const int mine = 49 - get_local_id(0);
  CHECK(pairs[mine].x == 2 * mine && pairs[mine].y == odd[mine] && odd[mine] == 2 * mine + 1);

  copied = async_work_group_strided_copy(own + 100, odd, 50, 3, 0);
  wait_group_events(1, &copied);
  barrier(CLK_GLOBAL_MEM_FENCE);
  CHECK(own[100 + 3 * mine] == 2 * mine + 1 && own[101 + 3 * mine] == 0);
  DONE;
}

typedef struct {
  char tag;
  float3 place;
  constant int* numbers;
} record;

constant int primes[] = {2, 3, 5, 7, 11};
constant record records[] = {{'a', (float3)(1, 2, 3), primes}, {'b', (float3)(4, 5, 6), primes + 2}};

record changed(record copy, int by) {
  copy.tag += by;
  copy.place.z *= by;
  return copy;
}

TEST(constants_and_structs) {
  BEGIN;
  const record original = records[I(int, 1)];
  const record other = changed(original, I(int, 2));
  CHECK(original.tag == 'b' && original.place.z == 6 && other.tag == 'd' && other.place.z == 12);
  CHECK(other.numbers[get_global_id(0) % 3] == primes[2 + get_global_id(0) % 3]);
  CHECK(sizeof(record) == 48 && primes[I(int, 4)] == 11);

  int squares[40] = {0};
  for (int i = 0; i < 40; i += I(int, 3)) squares[i] = i * i;
  const int index = get_global_id(0) % 40;
  CHECK(squares[index] == (index % 3 == 0 ? index * index : 0));
  switch (I(long, get_global_id(0) % 4) << 32) {
    case 0:
    case 1L << 32:
      CHECK(index % 4 < 2);
      break;
    default:
      CHECK(index % 4 >= 2);
  }
  DONE;
}

int space_of(int* pointer) {
  return (to_global(pointer) ? 1 : 0) + (to_local(pointer) ? 2 : 0) + (to_private(pointer) ? 4 : 0);
}

TEST(generic_pointers) {
  BEGIN;
  local int shared[24];
  int own = 0;
  CHECK(space_of(memory) == 1 && space_of(shared) == 2 && space_of(&own) == 4);
  const int id = get_local_id(0);
  int* chosen = id % 2 == zero ? (int*)&shared[id] : (int*)&memory[get_global_id(0)];
  *chosen = id + 1;
  CHECK((id % 2 == 0 ? shared[id] : memory[get_global_id(0)]) == id + 1);
  DONE;
}

// The last work-item to count itself sees what all have done.
TEST(atomics_of_version_1) {
  BEGIN;
  local int sum;
  local uint largest;
  const int id = get_global_id(0);
  if (get_local_id(0) == 0) sum = largest = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_sub(&sum, 2);
  atomic_max(&largest, (uint)(3 - (int)get_local_id(0)));
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(sum == -48 && largest == UINT_MAX);

  global int* own = memory + 8 * id + 8;
  CHECK(atomic_xchg(own, 12) == 0 && atomic_and(own, 10) == 12 && atomic_or(own, 3) == 8);
  CHECK(atomic_xor(own, 6) == 11 && atomic_dec(own) == 13 && atomic_min(own, -1) == 12);
  CHECK(atomic_min((global uint*)own, 5U) == UINT_MAX && atomic_cmpxchg(own, 4, 7) == 5);
  CHECK(atomic_cmpxchg(own, 5, 7) == 5 && atom_add(own, 0) == 7);
  CHECK(atomic_xchg((global float*)own + 1, 2.5f) == 0 && own[1] == as_int(2.5f));
  mem_fence(CLK_GLOBAL_MEM_FENCE);

  atomic_add(&memory[1], id);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  if (atomic_inc(&memory[0]) == 95) {
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
    CHECK(atomic_add(&memory[1], 0) == 95 * 48);
  }
  DONE;
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
TEST(atomics_in_the_style_of_c11) {
  BEGIN;
  global int* own = memory + 8 * get_global_id(0);
  global atomic_uint* number = (global atomic_uint*)own;
  atomic_init(number, 3);
  CHECK(atomic_fetch_add(number, 4) == 3 && atomic_fetch_sub(number, 8) == 7);
  CHECK(atomic_fetch_min_explicit(number, 9, memory_order_relaxed) == UINT_MAX);
  CHECK(atomic_exchange_explicit(number, 6, memory_order_acq_rel, memory_scope_work_group) == 9);
  uint expected = 5;
  CHECK(!atomic_compare_exchange_strong(number, &expected, 1) && expected == 6);
  CHECK(atomic_compare_exchange_strong_explicit(number, &expected, 1, memory_order_acquire,
                                                memory_order_relaxed, memory_scope_device));
  CHECK(atomic_load_explicit(number, memory_order_acquire) == 1);

  global atomic_flag* flag = (global atomic_flag*)(own + 1);
  CHECK(!atomic_flag_test_and_set(flag) && atomic_flag_test_and_set(flag));
  atomic_flag_clear_explicit(flag, memory_order_release);
  CHECK(!atomic_flag_test_and_set(flag));

  global atomic_long* wide = (global atomic_long*)(own + 2);
  atomic_store(wide, -1L << 40);
  CHECK(atomic_fetch_max(wide, 1L << 33) == -1L << 40 && atomic_load(wide) == 1L << 33);

  global atomic_float* real = (global atomic_float*)(own + 4);
  atomic_store_explicit(real, 1.5f, memory_order_relaxed);
  CHECK(atomic_exchange(real, -2.0f) == 1.5f && atomic_load(real) == -2);
  DONE;
}
