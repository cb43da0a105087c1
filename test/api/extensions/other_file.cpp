#include "api/extensions/other_file.hpp"

sycl::ext::oneapi::experimental::device_global<int> shared_counter;
static sycl::ext::oneapi::experimental::device_global<int> calls;

int add_to_shared_counter(int amount) {
#ifdef __SYCL_DEVICE_ONLY__  // so that this comes from a second parse
  shared_counter.get() += amount;
#endif
  return calls.get() += amount > 0 ? 1 : 0;
}
