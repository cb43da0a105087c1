// A static object launches new kernels in its destructor, after main has loaded the compiler.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <sycl/sycl.hpp>

namespace {

template <int Amount>
struct adds_at_exit {
  ~adds_at_exit() {
    add();
    if (*total != 2 * Amount) std::_Exit(1);
    std::printf("added %d twice\n", Amount);
  }

  void add_in_main() {
    queue.single_task([sum = total] { *sum = Amount; }).wait();
  }
  void add() {
    queue.single_task([sum = total] { *sum += Amount; }).wait();
  }

  sycl::queue queue{sycl::cpu_selector_v};
  int* total = sycl::malloc_shared<int>(1, queue);
};

adds_at_exit<1> first;
adds_at_exit<2> second;

// As a library's static objects do, this runs after the loader has finalised the second LLVM.
[[gnu::destructor]] void compile_last_of_all() {
  sycl::queue queue(sycl::cpu_selector_v);
  int* value = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *value = 7; }).wait();
  if (*value != 7) std::_Exit(1);

  // The second LLVM has a C library of its own, which must follow the environment when it moves.
  setenv("SPOKE_DUMP_DIR", "/dev/null/below", 1);
  try {
    queue.single_task([=] { *value = 8; }).wait();
    std::_Exit(2);
  } catch (const sycl::exception& refusal) {
    if (std::strstr(refusal.what(), "SPOKE_DUMP_DIR") == nullptr) std::_Exit(3);
  }
}

}  // namespace

int main() {
  first.add_in_main();
  second.add_in_main();
}
