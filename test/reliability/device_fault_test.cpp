// Kernels and allocations that ask too much of a real device.
#undef NDEBUG
#include <cassert>

#include "reliability/support.hpp"

namespace {

using sycl::errc;

std::vector<sycl::device> gpus() { return sycl::device::get_devices(sycl::info::device_type::gpu); }

void expect_usable(sycl::queue& queue) {
  sycl::buffer<int> buffer(4);
  queue.fill(sycl::accessor(buffer), 1);
  test::add(queue, buffer, 1);
  EXPECT_EQ(test::contents(buffer), std::vector(4, 2));
}

using device_fault_test = test::on_every_device;

TEST_P(device_fault_test, a_failed_assertion_is_an_error_with_its_text_and_the_queue_goes_on) {
  std::vector<std::string> messages;
  sycl::queue watched(device, test::collect_in(messages));
  watched.parallel_for(1000, [](sycl::id<1> i) { assert(i != 777); }).wait_and_throw();
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "assertion 'i != 777' failed", messages[0]);
  expect_usable(watched);
}

SPOKE_TEST_ON_EVERY_DEVICE(device_fault_test);

TEST(cpu_faults, a_private_array_larger_than_any_stack_works) {
  constexpr std::size_t count = std::size_t{16} << 20;
  sycl::queue queue(test::native_cpu());
  int* sums = sycl::malloc_shared<int>(3, queue);
  const auto sum_ends = [=](std::size_t item) {
    volatile char own[count];
    for (std::size_t i = 0; i < count; i += count / 4) own[i + item] = static_cast<char>(item + 1);
    sums[item] = own[item] + own[count / 4 * 3 + item];
  };
  queue.single_task([=] { sum_ends(0); });
  queue.parallel_for(1, [=](sycl::id<1> i) { sum_ends(i + 1); });
  queue.parallel_for(sycl::nd_range<1>(1, 1),
                     [=](sycl::nd_item<1> item) { sum_ends(item.get_global_id(0) + 2); });
  queue.wait_and_throw();
  EXPECT_EQ(std::vector(sums, sums + 3), (std::vector{2, 4, 6}));
  sycl::free(sums, queue);
}

// Other drivers grant memory that they do not have, and fail or page when it is used.
TEST(gpu_faults, running_out_of_memory_is_refused_and_loses_nothing) {
  std::vector<sycl::device> devices = gpus();
  std::erase_if(devices, [](const auto& gpu) { return gpu.get_backend() != sycl::backend::cuda; });
  if (devices.empty()) GTEST_SKIP() << "there is no GPU of the cuda backend";
  for (const sycl::device& gpu : devices) {
    sycl::queue queue(gpu, test::rethrow_first);
    const std::size_t part = gpu.get_info<sycl::info::device::global_mem_size>() / 256;
    std::vector<int> data(part / sizeof(int), 1);
    sycl::buffer buffer(data);
    std::vector<void*> held;
    while (void* memory = sycl::malloc_device(part, queue)) held.push_back(memory);
    EXPECT_LE(held.size(), 256U);
    EXPECT_TRUE(test::throws(errc::memory_allocation, {}, [&] { test::add(queue, buffer, 1); }));
    for (void* memory : held) sycl::free(memory, queue);
    test::add(queue, buffer, 2).wait_and_throw();
    EXPECT_EQ(test::contents(buffer).back(), 3);
  }
}

// The driver may refuse all further work, so this takes a process of its own.
TEST(gpu_faults, a_wild_store_is_an_error_that_ends_every_wait_and_spares_the_cpu) {
  if (gpus().empty()) GTEST_SKIP() << "there is no GPU";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [](const sycl::device& gpu) {
    alarm(200);
    std::vector<std::string> messages;
    {
      sycl::queue queue(gpu, test::collect_in(messages));
      sycl::buffer<int> buffer(4);
      expect_usable(queue);
      queue.fill(sycl::accessor(buffer), 1);
      const sycl::event fault =
          queue.single_task([wild = reinterpret_cast<int*>(64)] { *wild = 1; });
      test::run_on_host(queue, [] {}, {fault}).wait_and_throw();
      try {
        if (test::contents(buffer) != std::vector(4, 1)) std::exit(1);
      } catch (const sycl::exception& loss) {
        std::fprintf(stderr, "%s\n", loss.what());
      }
    }
    sycl::queue cpu(test::native_cpu());
    expect_usable(cpu);
    std::fprintf(stderr, "reported: %s", messages.at(0).c_str());
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  for (const sycl::device& gpu : gpus())
    EXPECT_EXIT(run(gpu), testing::ExitedWithCode(0),
                "reported: cannot .*(CUDA_ERROR|CL_|ZE_|error -)");
}

}  // namespace
