// Compares the start and the end of long runs on the default device. An argument divides the
// counts.
#include <sycl/sycl.hpp>

#include <ctime>
#include <thread>

#include "workloads.hpp"

namespace {

constexpr std::size_t parts = 10;

// Of all threads, so that a busy machine matters little.
template <typename Function>
double cpu_nanoseconds(Function function) {
  const std::clock_t start = std::clock();
  function();
  return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
}

bool compare_start_and_end(const sycl::device& device, std::size_t divisor) {
  std::printf("%-36s %10s %9s %9s %10s %10s\n", "", "steps", "first ns", "last ns", "first KiB",
              "last KiB");
  for (const auto& what : long_runs::workloads::all()) {
    long_runs::workloads state(device);
    const std::size_t count = std::max<std::size_t>(what.full_count / divisor / parts, 1);
    double cost[parts] = {};
    std::size_t heap[parts] = {};
    bool is_right = state.run(what, 1, [] {});
    for (std::size_t part = 0; part < parts; ++part)
      cost[part] = cpu_nanoseconds([&] {
                     is_right &=
                         state.run(what, count, [&] { heap[part] = long_runs::heap_bytes(); });
                   }) /
                   static_cast<double>(count);
    std::printf("%-36s %10zu %9.0f %9.0f %10zu %10zu%s\n", what.name, count * parts, cost[0],
                cost[parts - 1], heap[0] >> 10, heap[parts - 1] >> 10, is_right ? "" : " WRONG");
    if (!is_right) return false;
  }
  return true;
}

double cost_of_buffers_in_use(sycl::queue& queue, std::size_t count) {
  return cpu_nanoseconds([&] {
    std::vector<sycl::buffer<int>> buffers;
    buffers.reserve(count);
    for (std::size_t i = 0; i < count; ++i) buffers.emplace_back(16);
    for (int round = 0; round < 4; ++round)
      for (sycl::buffer<int>& each : buffers) queue.fill(sycl::accessor(each), round);
    queue.wait_and_throw();
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t divisor = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 1;
  if (divisor == 0) {
    std::fprintf(stderr, "usage: %s [a whole number to divide the counts by]\n", argv[0]);
    return 2;
  }
  sycl::queue queue;
  std::printf("%s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());
  if (!compare_start_and_end(queue.get_device(), divisor)) return 1;

  const std::size_t few = std::max<std::size_t>(20'000 / divisor, 100);
  const double cost_of_few = cost_of_buffers_in_use(queue, few);
  std::printf("%zu buffers in use cost %.1f times as much as %zu\n", 10 * few,
              cost_of_buffers_in_use(queue, 10 * few) / cost_of_few, few);

  using namespace std::chrono_literals;
  std::this_thread::sleep_for(100ms);
  std::printf("an idle second costs %.2f ms\n",
              cpu_nanoseconds([] { std::this_thread::sleep_for(1s); }) / 1e6);
}
