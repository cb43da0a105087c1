// OpenMP offload and SYCL on the same device memory, in both directions.
//
//   spoke++ -O2 -fopenmp --offload-arch=sm_90 -nogpulib openmp.cpp -o openmp
#include <cstdio>
#include <numeric>
#include <vector>

#include <sycl/ext/spoke/openmp.hpp>
#include <sycl/sycl.hpp>

namespace {

constexpr int count = 1000;
constexpr std::size_t bytes = count * sizeof(int);

// A bare region needs no OpenMP runtime on the device, which Debian's LLVM lacks. With one, write
// `target teams distribute parallel for` and leave out -nogpulib.
void add_with_openmp(int* values, int amount) {
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) firstprivate(amount) \
    is_device_ptr(values)
  for (int i = 0; i < count; ++i) values[i] += amount;
}

bool run(sycl::queue queue) {
  std::printf("OpenMP's device is %s\n",
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  const int device = omp_get_default_device();
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);

  auto* from_openmp = static_cast<int*>(omp_target_alloc(bytes, device));
  int* from_sycl = sycl::malloc_device<int>(count, queue);
  omp_target_memcpy(from_openmp, values.data(), bytes, 0, 0, device, omp_get_initial_device());

  queue.parallel_for(count, [=](std::size_t i) { from_sycl[i] = 2 * from_openmp[i]; }).wait();
  add_with_openmp(from_sycl, 1);
  queue.copy(from_sycl, values.data(), count).wait();

  const bool is_usm =
      sycl::get_pointer_type(from_openmp, queue.get_context()) == sycl::usm::alloc::device;
  sycl::free(from_sycl, queue);
  omp_target_free(from_openmp, device);
  return is_usm && std::accumulate(values.begin(), values.end(), 0) == count * count;
}

}  // namespace

int main() try {
  omp_interop_t interop = omp_interop_none;
#pragma omp interop init(target : interop)
  const bool is_right = run(sycl::ext::spoke::make_queue(interop));
#pragma omp interop destroy(interop)
  std::puts(is_right ? "The results are right." : "The results are wrong.");
  return is_right ? 0 : 1;
} catch (const sycl::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
