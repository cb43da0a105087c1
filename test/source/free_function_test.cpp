// Free function kernels that are compiled with the program.
#include <sycl/sycl.hpp>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
constexpr auto executable = sycl::bundle_state::executable;

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>))
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::work_group_size<4>))
void count_from(int first, int* out) {
  const std::size_t i = sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0);
  out[i] = first + static_cast<int>(i);
}

template <typename T>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::single_task_kernel))
void store_size(long* out) {
  *out = sizeof(T);
}

void unmarked(int* /*out*/) {}

template <int Dimensions>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<Dimensions>))
void of_any_shape() {}

TEST(free_function_traits, follow_the_properties) {
  EXPECT_TRUE(syclex::is_kernel_v<count_from>);
  EXPECT_TRUE(syclex::is_kernel<store_size<short>>::value);
  EXPECT_FALSE(syclex::is_kernel_v<unmarked>);
  EXPECT_FALSE((syclex::is_nd_range_kernel_v<unmarked, 0>));
  EXPECT_TRUE((syclex::is_nd_range_kernel_v<count_from, 1>));
  EXPECT_FALSE((syclex::is_nd_range_kernel_v<count_from, 2>));
  EXPECT_TRUE((syclex::is_nd_range_kernel<of_any_shape<3>, 3>::value));
  EXPECT_TRUE(syclex::is_single_task_kernel_v<store_size<char>>);
  EXPECT_FALSE(syclex::is_single_task_kernel<count_from>::value);
}

using free_function_test = test::on_every_device;

TEST_P(free_function_test, a_function_is_a_kernel_of_its_bundle) {
  const auto bundle = syclex::get_kernel_bundle<count_from, executable>(queue.get_context());
  EXPECT_TRUE(bundle.has_kernel(syclex::get_kernel_id<count_from>()));
  EXPECT_FALSE(bundle.ext_oneapi_has_kernel<store_size<char>>());
  const sycl::kernel kernel = bundle.ext_oneapi_get_kernel<count_from>();
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 2U);

  int* out = shared<int>(8);
  syclex::nd_launch(queue, sycl::nd_range<1>(8, 4), kernel, 10, out);
  queue.wait_and_throw();
  EXPECT_EQ(out[7], 17);
  EXPECT_TRUE(test::throws(sycl::errc::nd_range, {"count_from", "requires"}, [&] {
    syclex::nd_launch(queue, sycl::nd_range<1>(8, 2), kernel, 10, out);
  }));
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"unmarked"}, syclex::get_kernel_id<unmarked>));
}

TEST_P(free_function_test, a_function_is_launched_by_its_name) {
  int* out = shared<int>(4);
  long* sizes = shared<long>(2);
  syclex::nd_launch(queue, sycl::nd_range<1>(4, 4), syclex::kernel_function<count_from>, 'a', out);
  syclex::single_task(queue, syclex::kernel_function<store_size<char>>, sizes);
  syclex::single_task(queue, syclex::kernel_function<store_size<int>>, sizes + 1);
  queue.wait_and_throw();
  EXPECT_EQ(out[3], 'd');
  EXPECT_EQ(std::vector(sizes, sizes + 2), (std::vector{1L, 4L}));
}

SPOKE_TEST_ON_EVERY_DEVICE(free_function_test);

}  // namespace
