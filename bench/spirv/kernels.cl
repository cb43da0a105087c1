// The twins of the SYCL kernels in main.cpp.
#define TILE 16

kernel void triad(global double* out, const global double* a, const global double* b, double scalar) {
  const size_t i = get_global_id(0);
  out[i] = a[i] + scalar * b[i];
}

kernel void matmul_tiled(global float* out, const global float* a, const global float* b, int n) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  const int row = get_global_id(1), column = get_global_id(0);
  const int y = get_local_id(1), x = get_local_id(0);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}
