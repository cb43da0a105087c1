// Launches each of KERNELS different kernels once.
#include <sycl/sycl.hpp>

#include <utility>

#ifndef KERNELS
#define KERNELS 10
#endif

template <int... Numbers>
int sum_of(std::integer_sequence<int, Numbers...> /*numbers*/) {
  sycl::queue queue(sycl::property::queue::in_order{});
  int* total = sycl::malloc_device<int>(1, queue);
  queue.fill(total, 0, 1);
  const auto add = [&](auto number) { queue.single_task([=] { *total += number; }); };
  (add(std::integral_constant<int, Numbers>()), ...);
  int result = 0;
  queue.copy(total, &result, 1).wait_and_throw();
  sycl::free(total, queue);
  return result;
}

int main() {
  return sum_of(std::make_integer_sequence<int, KERNELS>()) == KERNELS * (KERNELS - 1) / 2 ? 0 : 1;
}
