// A library whose one kernel has the same name and type whatever it computes.
#include <sycl/sycl.hpp>

#ifndef FUNCTION
#define FUNCTION answer
#endif
#ifndef VALUE
#define VALUE 42
#endif

struct store_value {
  int* out;
  void operator()() const { *out = VALUE; }
};

extern "C" int FUNCTION() {
  sycl::queue queue;
  int* out = sycl::malloc_shared<int>(1, queue);
  queue.single_task<class same_name>(store_value{out}).wait();
  const int result = *out;
  sycl::free(out, queue);
  return result;
}
