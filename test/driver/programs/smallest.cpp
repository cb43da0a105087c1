#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int* answer = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *answer = 42; }).wait();
  std::printf("%d\n", *answer);
  sycl::free(answer, queue);
}
