// Device memory, explicit copies and an in-order queue: the cheapest way to run kernels.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::cout << "Running on " << queue.get_device().get_info<sycl::info::device::name>() << '\n';

  const std::size_t count = 1000;
  std::vector<float> values(count, 3);
  float* on_device = sycl::malloc_device<float>(count, queue);
  queue.copy(values.data(), on_device, count);
  queue.parallel_for(count, [=](std::size_t i) { on_device[i] = 2 * on_device[i] + i; });
  queue.copy(on_device, values.data(), count).wait();
  sycl::free(on_device, queue);

  std::cout << "The last value is " << values.back() << '\n';
}
