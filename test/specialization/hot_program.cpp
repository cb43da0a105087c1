// hot_program ITEMS WIDTH MODE: launches a kernel that gains from a variant, and checks each
// result.
//
//   once    launches it twice and exits
//   wait    goes on until its input is closed
//   fork    as `once`, and the same in a child
//   brief   as `wait`, with a new context every few launches
//   mixed   as `once`, with copies, a host task and an odd name
#include <sycl/sycl.hpp>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

template <char...>
class odd_name;

namespace {

bool input_is_closed() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 5) != 0;
}

bool launch_and_check(sycl::queue& queue, std::size_t items, unsigned width) {
  auto* out = sycl::malloc_shared<unsigned>(items, queue);
  queue.parallel_for<class hot>(items, [=](sycl::id<1> i) {
    unsigned sum = 0;
    for (unsigned y = 0; y < width; ++y)
      for (unsigned x = 0; x < width; ++x) sum += static_cast<unsigned>(i) + x * y;
    out[i] = sum;
  });
  queue.wait();
  const unsigned triangle = width * (width - 1) / 2;
  const bool is_right =
      out[items - 1] == static_cast<unsigned>(items - 1) * width * width + triangle * triangle;
  sycl::free(out, queue);
  return is_right;
}

void submit_other_work(sycl::queue& queue) {
  std::vector<int> host(100);
  int* memory = sycl::malloc_device<int>(host.size(), queue);
  queue.fill(memory, 1, host.size());
  for (int launch = 0; launch < 200; ++launch)
    queue.single_task<odd_name<'"', '\\', '\n'>>([=] { ++*memory; });
  queue.copy(memory, host.data(), host.size());
  queue.submit([](sycl::handler& h) { h.host_task([] {}); });
  queue.wait();
  sycl::free(memory, queue);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const std::size_t items = std::strtoul(argv[1], nullptr, 10);
  const unsigned width = std::strtoul(argv[2], nullptr, 10);
  const std::string_view mode = argv[3];
  sycl::queue& queue = *new sycl::queue(sycl::property::queue::in_order());  // in use until exit
  for (int round = 0; mode == "brief" && !input_is_closed(); ++round) {
    sycl::queue own(sycl::context(queue.get_device()), queue.get_device());
    for (int launch = 0; launch < 2 + round; ++launch)
      if (!launch_and_check(own, items, width)) return 1;
  }
  if (mode == "mixed") submit_other_work(queue);
  for (int launch = 0; launch < 2 || (mode == "wait" && !input_is_closed()); ++launch)
    if (!launch_and_check(queue, items, width)) return 1;
  if (mode != "fork") return 0;

  const pid_t child = fork();
  if (!launch_and_check(queue, items, width) || !launch_and_check(queue, items, width + 1))
    return 1;
  int status = 0;
  return child == 0 || (waitpid(child, &status, 0) == child && status == 0) ? 0 : 1;
} catch (const sycl::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 3;
}
