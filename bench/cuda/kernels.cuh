// The same algorithms as in ../sycl, written as CUDA programmers write them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "../common/problems.hpp"

namespace bench::kernels {

__device__ inline int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int global_z() { return blockIdx.z * blockDim.z + threadIdx.z; }

__global__ void copy(const float* in, float* out, int n) {
  const int i = global_x();
  if (i < n) out[i] = in[i];
}

__global__ void triad(const double* a, const double* b, double* out, double scalar, int n) {
  const int i = global_x();
  if (i < n) out[i] = a[i] + scalar * b[i];
}

__global__ void vector_add(const float* a, const float* b, float* out, int n) {
  const int i = global_x();
  if (i < n) out[i] = a[i] + b[i];
}

__global__ void dot(const double* a, const double* b, double* out, int n) {
  double sum = 0;
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  sum = cub::BlockReduce<double, group_size>().Sum(sum);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}

__global__ void matmul_naive(const float* a, const float* b, float* out, int n) {
  const int row = global_y(), column = global_x();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

__global__ void stencil_2d(const float* in, float* out, int n) {
  const int y = global_y(), x = global_x(), i = y * n + x;
  if (y == 0 || x == 0 || y == n - 1 || x == n - 1)
    out[i] = in[i];
  else
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void convolution(const float* in, const float* weights, float* out, int n) {
  constexpr int radius = image_problem::radius, taps = image_problem::taps;
  const int y = global_y(), x = global_x();
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx)
      sum += weights[(dy + radius) * taps + dx + radius] *
             in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
  out[y * n + x] = sum;
}

__device__ inline float normal_distribution(float d) { return 0.5f + 0.5f * erff(d * 0.70710678f); }

__global__ void black_scholes(const float* price, const float* strike, const float* years,
                              float* calls, float* puts) {
  constexpr float rate = black_scholes_problem::rate;
  constexpr float volatility = black_scholes_problem::volatility;
  const int i = global_x();
  const float s = price[i], x = strike[i], t = years[i];
  const float spread = volatility * sqrtf(t);
  const float d = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
  const float discounted = x * expf(-rate * t);
  const float call = s * normal_distribution(d) - discounted * normal_distribution(d - spread);
  calls[i] = call;
  puts[i] = call - s + discounted;
}

__global__ void nbody(const body* bodies, float* out, int n) {
  const int i = global_x();
  const body own = bodies[i];
  float3 sum = {0, 0, 0};
  for (int j = 0; j < n; ++j) {
    const body other = bodies[j];
    const float3 d = {other.x - own.x, other.y - own.y, other.z - own.z};
    const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + nbody_problem::softening);
    const float pull = other.mass * inverse * inverse * inverse;
    sum = {sum.x + d.x * pull, sum.y + d.y * pull, sum.z + d.z * pull};
  }
  reinterpret_cast<float3*>(out)[i] = sum;
}

__global__ void mandelbrot(int* out, int n, int limit) {
  const int row = global_y(), column = global_x();
  const float re = -2 + 3.0f * column / n, im = -1.5f + 3.0f * row / n;
  int steps = 0;
  for (float x = 0, y = 0; steps < limit && x * x + y * y <= 4; ++steps) {
    const float next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
  }
  out[row * n + column] = steps;
}

__global__ void binary_search(const int* sorted, const int* keys, int* out, int size) {
  const int key = keys[global_x()];
  int low = 0;
  for (int high = size; low < high;) {
    const int middle = low + (high - low) / 2;
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[global_x()] = low;
}

__global__ void collatz(unsigned* out) {
  unsigned steps = 0;
  for (std::uint64_t value = global_x() + 1; value != 1; ++steps)
    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  out[global_x()] = steps;
}

__global__ void spmv(const int* row_starts, const int* columns, const double* values,
                     const double* x, double* out) {
  const int row = global_x();
  double sum = 0;
  for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  out[row] = sum;
}

__global__ void histogram_global(const unsigned* in, unsigned* out) {
  atomicAdd(&out[in[global_x()]], 1);
}

__global__ void tree_sum(const float* in, float* out) {
  __shared__ float sums[group_size];
  sums[threadIdx.x] = in[global_x()];
  for (unsigned stride = group_size / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) sums[threadIdx.x] += sums[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void matmul_tiled(const float* a, const float* b, float* out, int n) {
  constexpr int tile = matmul_problem::tile;
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int row = global_y(), column = global_x(), y = threadIdx.y, x = threadIdx.x;
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

__global__ void transpose(const float* in, float* out, unsigned n) {
  constexpr unsigned tile = image_problem::tile, rows = image_problem::tile_rows;
  __shared__ float held[tile][tile + 1];
  const unsigned top = blockIdx.y * tile, left = blockIdx.x * tile;
  const unsigned y = threadIdx.y, x = threadIdx.x;
  for (unsigned j = 0; j < tile; j += rows) held[y + j][x] = in[(top + y + j) * n + left + x];
  __syncthreads();
  for (unsigned j = 0; j < tile; j += rows) out[(left + y + j) * n + top + x] = held[x][y + j];
}

__global__ void stencil_3d(const double* in, double* out, int n) {
  const int z = global_z(), y = global_y(), x = global_x(), i = (z * n + y) * n + x;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
    out[i] = 0.4 * in[i] +
             0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  else
    out[i] = in[i];
}

__global__ void histogram_local(const unsigned* in, unsigned* out, unsigned n) {
  __shared__ unsigned counts[group_size];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = global_x(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&counts[in[i]], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
}

__global__ void group_reduce(const float* in, float* out) {
  const float sum = cub::BlockReduce<float, group_size>().Sum(in[global_x()]);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void group_scan(const int* in, int* out) {
  int sum = 0;
  cub::BlockScan<int, group_size, cub::BLOCK_SCAN_WARP_SCANS>().InclusiveSum(in[global_x()], sum);
  out[global_x()] = sum;
}

__global__ void shuffle_sum(const float* in, float* out) {
  const int i = global_x();
  float sum = in[i];
  for (int mask = shuffle_lanes / 2; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0U, sum, mask);
  if (threadIdx.x % shuffle_lanes == 0) out[i / shuffle_lanes] = sum;
}

__global__ void increment(int* counts) { ++counts[threadIdx.x]; }

}  // namespace bench::kernels
