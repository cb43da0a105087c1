#include "api/external_functions.hpp"

namespace test {
namespace {

[[sycl::device_has(sycl::aspect::accelerator)]] void needs_accelerator() {}

}  // namespace

void only_on_accelerators() { needs_accelerator(); }

scaler::scaler(int factor) : factor_(factor) {}

int scaler::sum_of_group(sycl::nd_item<1> item, sycl::kernel_handler constants) const {
  const int own = successor(static_cast<int>(item.get_global_id(0)));
  return factor_ * sycl::reduce_over_group(item.get_group(), own, sycl::plus<>()) +
         constants.get_specialization_constant<addend>();
}

}  // namespace test
