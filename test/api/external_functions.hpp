// Device functions that bundle_test.cpp and external_functions.cpp call in each other.
#pragma once

#include <sycl/sycl.hpp>

namespace test {

inline constexpr sycl::specialization_id<int> addend;

SYCL_EXTERNAL int successor(int value);
SYCL_EXTERNAL void only_on_accelerators();

class scaler {
 public:
  SYCL_EXTERNAL explicit scaler(int factor);

  // factor * (the sum of the successors of the group's ids) + addend
  SYCL_EXTERNAL int sum_of_group(sycl::nd_item<1> item, sycl::kernel_handler constants) const;

 private:
  int factor_;
};

}  // namespace test
