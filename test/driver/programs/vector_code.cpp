// Runs one kernel: with an argument the one that has barriers, else the one that has a loop.
#include <sycl/sycl.hpp>

int main(int argc, char**) {
  constexpr int items = 256, group_size = 64;
  sycl::queue queue;
  float* data = sycl::malloc_shared<float>(items, queue);
  std::fill_n(data, items, 1.0F);
  float expected = 0;
  if (argc == 1) {
    const std::size_t period = 7 + argc;  // unknown to the compiler, so the loop stays one
    expected = static_cast<float>(1U << (items - 1) % period);
    queue.parallel_for(items, [=](sycl::id<1> i) {
      float value = data[i];
      for (std::size_t step = 0; step < i % period; ++step) value += value;
      data[i] = value;
    });
  } else {
    expected = group_size;
    queue.submit([&](sycl::handler& h) {
      const sycl::local_accessor<float, 1> sums(group_size, h);
      h.parallel_for(sycl::nd_range<1>(items, group_size), [=](sycl::nd_item<1> item) {
        const std::size_t own = item.get_local_id(0);
        sums[own] = data[item.get_global_id(0)];
        for (std::size_t half = group_size / 2; half != 0; half /= 2) {
          sycl::group_barrier(item.get_group());
          if (own < half) sums[own] += sums[own + half];
        }
        sycl::group_barrier(item.get_group());
        data[item.get_global_id(0)] = sums[0];
      });
    });
  }
  queue.wait();
  const bool is_right = data[items - 1] == expected;
  sycl::free(data, queue);
  return is_right ? 0 : 1;
}
