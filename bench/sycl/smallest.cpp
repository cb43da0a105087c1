// The smallest program that runs a kernel, for compile time and start-up.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int* values = sycl::malloc_shared<int>(16, q);
  q.parallel_for(16, [=](sycl::id<1> i) { values[i] = static_cast<int>(i[0]); }).wait();
  const bool is_right = values[15] == 15;
  sycl::free(values, q);
  return is_right ? 0 : 1;
}
