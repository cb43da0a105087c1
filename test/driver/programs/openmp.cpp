// Submits from OpenMP's threads, and has a target region beside its kernel.
#include <sycl/sycl.hpp>

int main() {
  constexpr int count = 8;
  sycl::queue queue(sycl::cpu_selector_v);
  int* values = sycl::malloc_shared<int>(count, queue);
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  {
    ++threads;
#pragma omp for
    for (int i = 0; i < count; ++i) queue.single_task([=] { values[i] = i; }).wait();
  }

  int sum = 0;
#pragma omp target map(tofrom : sum) map(to : values[0 : count])
  for (int i = 0; i < count; ++i) sum += values[i];
  sycl::free(values, queue);
  std::printf("%d threads, sum %d\n", threads, sum);
}
