// Launches the CUDA twins.
#include <cstddef>
#include <vector>

#include "../common/problems.hpp"
#include "kernels.cuh"
#include "support.cuh"

namespace bench {
namespace {

// Every size is a whole number of blocks.
struct shape {
  dim3 threads;
  dim3 block = group_size;
};

constexpr dim3 usual_block(32, 8);
constexpr dim3 tile(matmul_problem::tile, matmul_problem::tile);

shape square(int n, dim3 block = usual_block) { return {dim3(n, n), block}; }

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), shape s, const Arguments&... arguments) {
  const dim3 grid(s.threads.x / s.block.x, s.threads.y / s.block.y, s.threads.z / s.block.z);
  kernel<<<grid, s.block, 0, stream>>>(arguments...);
}

template <typename Kernel, typename... Arguments>
void measure_kernel(Kernel kernel, shape s, const Arguments&... arguments) {
  measure([&] {
    launch(kernel, s, arguments...);
    wait();
  });
}

// For a kernel that adds to `sums`.
template <typename T, typename Kernel, typename... Arguments>
void measure_from_zero(const array<T>& sums, Kernel kernel, shape s,
                       const Arguments&... arguments) {
  measure([&] {
    sums.set_bytes(0);
    launch(kernel, s, arguments...);
    wait();
  });
}

void copy() {
  const copy_problem p;
  const array<float> in(p.in), out(p.n);
  measure_kernel(kernels::copy, {dim3(p.n)}, in, out, p.n);
  p.verify(out.download());
}

void triad() {
  const triad_problem p;
  const array<double> a(p.a), b(p.b), out(p.n);
  measure_kernel(kernels::triad, {dim3(p.n)}, a, b, out, p.scalar, p.n);
  p.verify(out.download());
}

void vector_add() {
  const vector_add_problem p;
  const array<float> a(p.a), b(p.b), out(p.n);
  measure_kernel(kernels::vector_add, {dim3(p.n)}, a, b, out, p.n);
  p.verify(out.download());
}

void dot() {
  const dot_problem p;
  const array<double> a(p.a), b(p.b), out(1);
  const dim3 resident(device.multiProcessorCount * device.maxThreadsPerMultiProcessor);
  measure_from_zero(out, kernels::dot, {resident}, a, b, out, p.n);
  p.verify(out.download());
}

void matmul(void (*kernel)(const float*, const float*, float*, int), dim3 block) {
  const matmul_problem p;
  const array<float> a(p.a), b(p.b), out(p.a.size());
  measure_kernel(kernel, square(p.n, block), a, b, out, p.n);
  p.verify(out.download());
}

void stencil_2d() {
  const image_problem p;
  const array<float> in(p.in), out(p.in.size());
  measure_kernel(kernels::stencil_2d, square(p.n), in, out, p.n);
  p.verify_stencil(out.download());
}

void convolution() {
  const image_problem p;
  const array<float> in(p.in), weights(p.weights), out(p.in.size());
  measure_kernel(kernels::convolution, square(p.n), in, weights, out, p.n);
  p.verify_convolution(out.download());
}

void black_scholes() {
  const black_scholes_problem p;
  const array<float> price(p.price), strike(p.strike), years(p.years), calls(p.n), puts(p.n);
  measure_kernel(kernels::black_scholes, {dim3(p.n)}, price, strike, years, calls, puts);
  p.verify(calls.download(), puts.download());
}

void nbody() {
  const nbody_problem p;
  const array<body> bodies(p.bodies);
  const array<float> out(3 * p.n);
  measure_kernel(kernels::nbody, {dim3(p.n)}, bodies, out, p.n);
  p.verify(out.download());
}

void mandelbrot() {
  const mandelbrot_problem p;
  const array<int> out(p.n * p.n);
  measure_kernel(kernels::mandelbrot, square(p.n), out, p.n, p.limit);
  p.verify(out.download());
}

void binary_search() {
  const binary_search_problem p;
  const array<int> sorted(p.sorted), keys(p.keys), out(p.n);
  measure_kernel(kernels::binary_search, {dim3(p.n)}, sorted, keys, out, p.size);
  p.verify(out.download());
}

void collatz() {
  const collatz_problem p;
  const array<unsigned> out(p.n);
  measure_kernel(kernels::collatz, {dim3(p.n)}, out);
  p.verify(out.download());
}

void spmv() {
  const spmv_problem p;
  const array<int> row_starts(p.row_starts), columns(p.columns);
  const array<double> values(p.values), x(p.x), out(p.n);
  measure_kernel(kernels::spmv, {dim3(p.n)}, row_starts, columns, values, x, out);
  p.verify(out.download());
}

void histogram_global() {
  const histogram_problem p{65536};
  const array<unsigned> in(p.in), out(p.bins);
  measure_from_zero(out, kernels::histogram_global, {dim3(p.n)}, in, out);
  p.verify(out.download());
}

void histogram_local() {
  const histogram_problem p{group_size};
  const array<unsigned> in(p.in), out(p.bins);
  measure_from_zero(out, kernels::histogram_local, {dim3(p.n / p.items_per_work_item)}, in, out,
                    p.n);
  p.verify(out.download());
}

void sum_runs(void (*kernel)(const float*, float*), int run) {
  const sum_problem<float> p;
  const array<float> in(p.in), out(p.n / run);
  measure_kernel(kernel, {dim3(p.n)}, in, out);
  p.verify_sums(out.download());
}

void transpose() {
  const image_problem p;
  const array<float> in(p.in), out(p.in.size());
  const shape tiles{dim3(p.n, p.n / p.tile * p.tile_rows), dim3(p.tile, p.tile_rows)};
  measure_kernel(kernels::transpose, tiles, in, out, p.n);
  p.verify_transpose(out.download());
}

void stencil_3d() {
  const stencil_3d_problem p;
  const array<double> in(p.in), out(p.in.size());
  measure_kernel(kernels::stencil_3d, {dim3(p.n, p.n, p.n), {32, 4, 2}}, in, out, p.n);
  p.verify(out.download());
}

void group_scan() {
  const sum_problem<int> p;
  const array<int> in(p.in), out(p.n);
  measure_kernel(kernels::group_scan, {dim3(p.n)}, in, out);
  p.verify_group_scan(out.download());
}

template <bool IsToHost>
void transfer() {
  transfer_problem p;
  const array<int> on_device = IsToHost ? array<int>(p.values) : array<int>(p.n);
  int* const memory = on_device;
  measure_launches([&] {
    require(cudaMemcpyAsync(IsToHost ? p.returned.data() : memory,
                            IsToHost ? memory : p.values.data(), p.n * sizeof(int),
                            cudaMemcpyDefault, stream));
  });
  if (!IsToHost) p.returned = on_device.download();
  p.verify();
}

template <bool WaitsForEach>
void submit() {
  launch_problem p;
  const array<int> counts(p.zeros);
  p.measure_launches(
      [&] {
        kernels::increment<<<1, p.n, 0, stream>>>(counts);
        if (WaitsForEach) cudaStreamSynchronize(stream);
      },
      wait);
  p.verify(counts.download());
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  require(cudaGetDeviceProperties(&device, 0));
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const benchmarks all = {{"copy", copy},
                          {"triad", triad},
                          {"vector_add", vector_add},
                          {"dot", dot},
                          {"matmul_naive", [] { matmul(kernels::matmul_naive, usual_block); }},
                          {"stencil_2d", stencil_2d},
                          {"convolution", convolution},
                          {"black_scholes", black_scholes},
                          {"nbody", nbody},
                          {"mandelbrot", mandelbrot},
                          {"binary_search", binary_search},
                          {"collatz", collatz},
                          {"spmv", spmv},
                          {"histogram_global", histogram_global},
                          {"tree_sum", [] { sum_runs(kernels::tree_sum, group_size); }},
                          {"matmul_tiled", [] { matmul(kernels::matmul_tiled, tile); }},
                          {"transpose", transpose},
                          {"stencil_3d", stencil_3d},
                          {"histogram_local", histogram_local},
                          {"group_reduce", [] { sum_runs(kernels::group_reduce, group_size); }},
                          {"group_scan", group_scan},
                          {"shuffle_sum", [] { sum_runs(kernels::shuffle_sum, shuffle_lanes); }},
                          {"transfer_to_device", transfer<false>},
                          {"transfer_to_host", transfer<true>},
                          {"submit", submit<false>},
                          {"submit_and_wait", submit<true>}};
  return serve(argc, argv, device.name, {all, application_benchmarks()});
}
