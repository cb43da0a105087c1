// A library that submits work and returns without waiting for it.
#include <sycl/sycl.hpp>

extern "C" [[gnu::visibility("default")]] void submit_kernel(sycl::queue& queue, int* number) {
  queue.single_task([=] { *number = *number * 10 + 1; });
}

extern "C" [[gnu::visibility("default")]] void submit_host_task(sycl::queue& queue, int* number) {
  queue.submit(
      [&](sycl::handler& commands) { commands.host_task([=] { *number = *number * 10 + 2; }); });
}
