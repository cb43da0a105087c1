// Twins of kernels in ../sycl/applications.cpp, and the portable ones.
#include <numeric>

#include "../common/portable_kernels.hpp"

namespace bench {
namespace {

__global__ void multiply_rows(const float* matrix, const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += matrix[i * n + j] * in[j];
  out[i] = sum;
}

void matrix_vector() {
  const matrix_vector_problem p;
  const array<float> a(p.a), x(p.x), y(p.n);
  measure_launches(
      [&] { multiply_rows<<<p.n / group_size + 1, group_size, 0, stream>>>(a, x, y, p.n); });
  p.verify(y.download());
}

__global__ void update_rank(const double* in, double* c, int n) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= n) return;
  c[i * n + j] = 0;
  for (int k = 0; k < n; ++k) c[i * n + j] += 2 * in[i * n + k] * in[j * n + k];
}

void rank_update() {
  const rank_update_problem p;
  const array<double> a(p.a), c(p.a.size());
  const dim3 grid((p.n + 31) / 32, (p.n + 7) / 8);
  measure_launches([&] { update_rank<<<grid, dim3(32, 8), 0, stream>>>(a, c, p.n); });
  p.verify(c.download());
}

__global__ void add_by_strides(const float* x, const float* y, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 2 * x[i] + y[i];
}

void grid_stride_axpy() {
  const strided_problem<float> p;
  arrays memory;
  const float* x = memory.shared(p.values);
  const float* y = memory.shared(random_values<float>(p.n, 2));
  float* out = memory.shared<float>(p.n);
  measure_launches([&] { add_by_strides<<<2048, group_size, 0, stream>>>(x, y, out, p.n); });
  check_separate_items(out, p.n, 1e-6, p.n, [&](int i) { out[i] = 2 * x[i] + y[i]; });
}

__global__ void sum_by_warps(const int* in, int* total, int n) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0U, sum, by);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

void warp_sum() {
  const strided_problem<int> p;
  const array<int> in(p.values), total(1);
  measure_launches([&] {
    total.set_bytes(0);
    sum_by_warps<<<2048, group_size, 0, stream>>>(in, total, p.n);
  });
  check(total.download(),
        [&](std::size_t) { return std::accumulate(p.values.begin(), p.values.end(), 0); });
}

}  // namespace

benchmarks application_benchmarks() {
  benchmarks all = portable::all();
  all.insert(all.end(), {{"matrix_vector", matrix_vector},
                         {"rank_update", rank_update},
                         {"grid_stride_axpy", grid_stride_axpy},
                         {"warp_sum", warp_sum}});
  return all;
}

}  // namespace bench
