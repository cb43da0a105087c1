// Every device counts the primes among its share of the numbers, all at the same time.
#include <sycl/sycl.hpp>

bool is_prime(unsigned n) {
  for (unsigned factor = 2; factor * factor <= n; ++factor)
    if (n % factor == 0) return false;
  return n >= 2;
}

int main() {
  constexpr std::size_t limit = 100'000;
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  std::vector<sycl::queue> queues(devices.begin(), devices.end());
  std::vector<sycl::buffer<int>> counts;

  for (std::size_t part = 0; part < queues.size(); ++part) {
    const std::size_t first = limit * part / queues.size(),
                      end = limit * (part + 1) / queues.size();
    sycl::buffer<int>& count = counts.emplace_back(1);
    queues[part].submit([&](sycl::handler& commands) {
      const auto sum = sycl::reduction(count, commands, sycl::plus<>(),
                                       sycl::property::reduction::initialize_to_identity());
      commands.parallel_for(sycl::range(end - first), sum,
                            [=](sycl::id<1> i, auto& primes) { primes += is_prime(first + i); });
    });
  }

  int total = 0;
  for (std::size_t part = 0; part < queues.size(); ++part) {
    const int count = counts[part].get_host_access()[0];
    std::cout << devices[part].get_info<sycl::info::device::name>() << " found " << count << '\n';
    total += count;
  }
  std::cout << "There are " << total << " primes below " << limit << '\n';
}
