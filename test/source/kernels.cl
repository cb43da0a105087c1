// Kernels that are run as OpenCL C and as the SPIR-V made from it.

kernel void triad(global float* a, global const float* b, constant float* c, float scale) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + scale * c[i];
}

// Sums each group's part through local memory that the host sizes.
kernel void group_sums(global const int* values, global int* sums, local int* partial) {
  const size_t me = get_local_id(0);
  partial[me] = values[get_global_id(0)];
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) partial[me] += partial[me + step];
  }
  if (me == 0) sums[get_group_id(0)] = partial[0];
}

#define TILE 4

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void product(global const int* a, global const int* b, global int* c, int n) {
  local int left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  int sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// Its own local variable and two local arguments must not overlap.
kernel void three_locals(global int* out, local char* bytes, local int4* vectors) {
  local short own[8];
  const int me = get_local_id(0), other = 7 - me;
  own[me] = 100 * me;
  bytes[me] = me;
  vectors[me] = (int4)(10000 * me);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = own[other] + bytes[other] + vectors[other].w;
}

typedef struct {
  char tag;
  long count;
  global long* target;
  short parts[3];
} record;

kernel void values(char c, ushort s, record r, float4 v, long l, global long* out) {
  out[0] = c + s + l;
  out[1] = (long)(v.x + 10 * v.w);
  r.target[0] = r.tag + r.count + r.parts[2];
}

// Writes where the work-item is, at its place in the range.
kernel void places(global uint* out) {
  const size_t x = get_global_id(0) - get_global_offset(0);
  const size_t y = get_global_id(1) - get_global_offset(1);
  const size_t z = get_global_id(2) - get_global_offset(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] =
      get_work_dim() * 1000000 + get_global_id(2) * 10000 + get_global_id(1) * 100 +
      get_global_id(0);
}

// Finds its global id from its group's, and counts itself.
kernel void regroup(global uint* out, global uint* count) {
  out[get_global_id(0)] = get_group_id(0) * get_local_size(0) + get_local_id(0);
  atomic_inc(count);
}
