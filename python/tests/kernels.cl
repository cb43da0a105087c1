kernel void axpy(global float* y, global const float* x, float a) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void reverse_groups(global int* data, local int* tile) {
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void store_ids(global int* out) {
  const size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
  out[row * get_global_size(0) + get_global_id(0)] =
      get_global_id(2) * 100 + get_global_id(1) * 10 + get_global_id(0);
}

kernel void store_numbers(global long* out, char a, uchar b, short c, ushort d, int e, uint f,
                          long g, ulong h, float i) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f, out[6] = g, out[7] = h;
  out[8] = as_int(i);
}

typedef struct {
  int first;
  long second;
} pair;

kernel void store_aggregates(global long* out, pair p, int4 v, global const int* maybe) {
  out[0] = p.first, out[1] = p.second, out[2] = v.x, out[3] = v.w, out[4] = maybe ? *maybe : -1;
}

// Runs until the host sets the first flag, and then sets the second.
kernel void spin(volatile global int* flags) {
  while (atomic_or(flags, 0) == 0) continue;
  flags[1] = 1;
}
