// A queue from OpenMP's interop object, over Level Zero. It includes no vendor's header.
#include <sycl/ext/spoke/openmp.hpp>

#include "api/support.hpp"

namespace {

using sycl::ext::spoke::make_queue;

TEST(openmp, memory_crosses_both_ways_and_openmp_keeps_its_handles) {
  constexpr int device = 0;
  constexpr int host = 1;
  for (const bool with_targetsync : {false, true}) {
    omp_interop_t interop = stand_in_init(with_targetsync);
    const auto& handles = *static_cast<stand_in_interop*>(interop);
    int values[] = {1, 2, 3};
    auto* from_openmp = static_cast<int*>(omp_target_alloc(sizeof values, device));
    omp_target_memcpy(from_openmp, values, sizeof values, 0, 0, device, host);
    {
      constexpr auto level_zero = sycl::backend::ext_oneapi_level_zero;
      sycl::queue queue = make_queue(interop);
      EXPECT_TRUE(queue.is_in_order());
      EXPECT_EQ(sycl::get_native<level_zero>(queue.get_device()), handles.device);
      EXPECT_EQ(sycl::get_native<level_zero>(queue.get_context()), handles.context);
      const auto list = std::get<ze_command_list_handle_t>(sycl::get_native<level_zero>(queue));
      EXPECT_EQ(list == handles.targetsync, with_targetsync);
      EXPECT_EQ(sycl::get_pointer_type(from_openmp, queue.get_context()), sycl::usm::alloc::device);

      int* from_sycl = sycl::malloc_device<int>(3, queue);
      queue.parallel_for(3, [=](std::size_t i) { from_sycl[i] = 10 * from_openmp[i]; }).wait();
      omp_target_memcpy(from_openmp, from_sycl, sizeof values, 0, 0, device, device);
      sycl::free(from_sycl, queue);
    }
    omp_target_memcpy(values, from_openmp, sizeof values, 0, 0, host, device);
    EXPECT_EQ(std::vector(values, values + 3), (std::vector{10, 20, 30}));
    omp_target_free(from_openmp, device);
    stand_in_destroy(interop);
  }
}

TEST(openmp, an_object_that_names_no_usable_device_is_refused) {
  using sycl::errc;
  EXPECT_TRUE(test::throws(errc::invalid, {"omp_interop_none", "init(target"},
                           [] { make_queue(omp_interop_none); }));
  stand_in_interop object{omp_ifr_hip};
  EXPECT_TRUE(
      test::throws(errc::feature_not_supported, {"prefer_type"}, [&] { make_queue(&object); }));
  object.runtime = omp_ifr_level_zero;
  EXPECT_TRUE(test::throws(errc::invalid, {"no context"}, [&] { make_queue(&object); }));
}

}  // namespace
