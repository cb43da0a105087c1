// A sum and a maximum in one pass.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  std::int64_t total = 0;
  int longest = 0;
  {
    sycl::buffer total_buffer(&total, sycl::range(1));
    sycl::buffer longest_buffer(&longest, sycl::range(1));
    queue.submit([&](sycl::handler& commands) {
      commands.parallel_for(sycl::range(100'000),
                            sycl::reduction(total_buffer, commands, sycl::plus<>()),
                            sycl::reduction(longest_buffer, commands, sycl::maximum<>()),
                            [](sycl::id<1> i, auto& sum, auto& most) {
                              int steps = 0;
                              for (std::uint64_t n = i + 1; n != 1; ++steps)
                                n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                              sum += steps;
                              most.combine(steps);
                            });
    });
  }  // the buffers write the results back here
  std::cout << "Collatz takes " << total << " steps in all, and " << longest << " at most\n";
}
