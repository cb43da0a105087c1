// Times kernels that are given at run time against the same kernels in SYCL, in one process.
// Each argument is kernels.cl, or a .spv file made from it. docs/opencl-c.md has the commands.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <fstream>
#include <functional>
#include <iterator>

#include "../sycl/support.hpp"

sycl::queue& bench::queue() {
  static auto* const q = new sycl::queue(sycl::property::queue::in_order());
  return *q;
}

namespace bench {
namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using executable = sycl::kernel_bundle<sycl::bundle_state::executable>;
using command = std::function<void(sycl::handler&)>;

constexpr int rounds = 21;

executable build(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  const std::string code(std::istreambuf_iterator<char>(file), {});
  const sycl::context context = queue().get_context();
  if (path.substr(path.rfind('.') + 1) != "spv")
    return syclex::build(
        syclex::create_kernel_bundle_from_source(context, syclex::source_language::opencl, code));
  const auto* first = reinterpret_cast<const std::byte*>(code.data());
  return syclex::build(syclex::create_kernel_bundle_from_source(
      context, syclex::source_language::spirv, std::vector(first, first + code.size())));
}

double milliseconds_for(const command& work) {
  const auto start = std::chrono::steady_clock::now();
  queue().submit(work).wait_and_throw();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Takes turns, so that both meet the same machine.
void compare(const char* name, const command& in_sycl, const command& given) {
  std::vector<double> times[2];
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(milliseconds_for(in_sycl));
    times[1].push_back(milliseconds_for(given));
  }
  for (std::vector<double>& each : times) std::sort(each.begin(), each.end());
  const double ours = times[0][rounds / 2], theirs = times[1][rounds / 2];
  std::printf("  %-13s SYCL %8.3f ms, given %8.3f ms: %3.0f%% of SYCL's speed\n", name, ours,
              theirs, 100 * ours / theirs);
}

void triad(const sycl::kernel& kernel) {
  const triad_problem p;
  arrays memory;
  const double *a = memory.input(p.a), *b = memory.input(p.b), scalar = p.scalar;
  double* out = memory.output<double>(p.n);
  const sycl::range<1> space(p.n);
  const command given = [&](sycl::handler& h) {
    h.set_args(out, a, b, scalar);
    h.parallel_for(space, kernel);
  };
  milliseconds_for(given);
  p.verify(download(out, p.n));
  const command in_sycl = [&](sycl::handler& h) {
    h.parallel_for(space, [=](sycl::id<1> i) { out[i] = a[i] + scalar * b[i]; });
  };
  compare("triad", in_sycl, given);
}

void matmul_tiled(const sycl::kernel& kernel) {
  constexpr int tile = matmul_problem::tile;
  const matmul_problem p;
  const int n = p.n;
  arrays memory;
  const float *a = memory.input(p.a), *b = memory.input(p.b);
  float* out = memory.output<float>(p.a.size());
  const sycl::nd_range<2> space(sycl::range<2>(n, n), sycl::range<2>(tile, tile));
  const command given = [&](sycl::handler& h) {
    h.set_args(out, a, b, n);
    h.parallel_for(space, kernel);
  };
  milliseconds_for(given);
  p.verify(download(out, p.a.size()));
  const command in_sycl = [&](sycl::handler& h) {
    const sycl::local_accessor<float[tile], 1> a_tile(tile, h), b_tile(tile, h);
    h.parallel_for(space, [=](sycl::nd_item<2> item) {
      const int row = item.get_global_id(0), column = item.get_global_id(1);
      const int y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (int start = 0; start < n; start += tile) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      out[row * n + column] = sum;
    });
  };
  compare("matmul_tiled", in_sycl, given);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const sycl::device device = queue().get_device();
  chosen_scale = device.is_gpu() ? scale::gpu : scale::cpu;
  for (const std::string& path : std::vector<std::string>(argv + 1, argv + argc)) {
    std::printf("%s on %s\n", path.c_str(), device.get_info<sycl::info::device::name>().c_str());
    const executable bundle = build(path);
    triad(bundle.ext_oneapi_get_kernel("triad"));
    matmul_tiled(bundle.ext_oneapi_get_kernel("matmul_tiled"));
  }
}
