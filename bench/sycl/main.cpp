// The cost of submitting a small kernel, and the program's entry.
#include <exception>

#include "support.hpp"

namespace bench {

sycl::queue& queue() {
  static const auto rethrow = [](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  };
  static auto* const q =
      new sycl::queue(sycl::default_selector_v, rethrow, sycl::property::queue::in_order());
  return *q;
}

namespace {

template <bool IsToHost>
void transfer() {
  transfer_problem p;
  arrays memory;
  int* on_device = IsToHost ? memory.input(p.values) : memory.output<int>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.copy(IsToHost ? on_device : p.values.data(), IsToHost ? p.returned.data() : on_device, p.n);
  });
  if (!IsToHost) p.returned = download(on_device, p.n);
  p.verify();
}

template <bool WaitsForEach>
void submit_in_order() {
  launch_problem p;
  arrays memory;
  int* counts = memory.input(p.zeros);
  sycl::queue& q = queue();
  p.measure_launches(
      [&] {
        q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) { ++counts[i]; });
        if (WaitsForEach) q.wait();
      },
      [&] { q.wait(); });
  p.verify(download(counts, p.n));
}

void submit_after_event() {
  launch_problem p;
  arrays memory;
  int* counts = memory.input(p.zeros);
  sycl::queue q(queue().get_context(), queue().get_device());
  sycl::event last;
  p.measure_launches(
      [&] {
        last = q.parallel_for(sycl::range<1>(p.n), last, [=](sycl::id<1> i) { ++counts[i]; });
      },
      [&] { q.wait(); });
  p.verify(download(counts, p.n));
}

void submit_with_buffer() {
  launch_problem p;
  sycl::buffer<int> buffer(p.zeros.begin(), p.zeros.end());
  sycl::queue q(queue().get_context(), queue().get_device());
  p.measure_launches(
      [&] {
        q.submit([&](sycl::handler& h) {
          const sycl::accessor counts(buffer, h, sycl::read_write);
          h.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) { ++counts[i]; });
        });
      },
      [&] { q.wait(); });
  p.verify(download(buffer));
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  return serve(argc, argv, queue().get_device().get_info<sycl::info::device::name>(),
               {range_benchmarks(),
                nd_range_benchmarks(),
                portable_benchmarks(),
                application_benchmarks(),
                {{"transfer_to_device", transfer<false>},
                 {"transfer_to_host", transfer<true>},
                 {"submit", submit_in_order<false>},
                 {"submit_and_wait", submit_in_order<true>},
                 {"submit_after_event", submit_after_event},
                 {"submit_with_buffer", submit_with_buffer}}});
}
