// CUDA's handles in both directions, on each GPU that the driver has. The stand-in driver runs all
// but the tests named for kernels.
#include <thread>

#include <sycl/ext/spoke/openmp.hpp>

#include "api/support.hpp"
#include "harness/devices.hpp"
#include "interop/cuda_api.hpp"

namespace {

using ints = std::vector<int>;
using test::cuda;

constexpr sycl::backend nvidia = sycl::backend::ext_oneapi_cuda;
constexpr std::size_t count = 1024;
constexpr std::size_t bytes = count * sizeof(int);

// The handles are in a context that is not the primary one, and are made before SYCL is called.
class cuda_interop : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    cuda("cuDeviceGet", &gpu, GetParam());
    cuda("cuCtxCreate_v2", &native_context, 0U, gpu);
    cuda("cuStreamCreate", &stream, 1U);
    cuda("cuMemAlloc_v2", &memory, bytes);
  }

  // Whatever SYCL did with them, the handles still work.
  void TearDown() override {
    CUcontext current = nullptr;
    cuda("cuCtxGetCurrent", &current);
    EXPECT_EQ(current, native_context);
    fill(memory, 1, stream);
    EXPECT_EQ(contents(), ints(count, 1));
    cuda("cuMemFree_v2", memory);
    cuda("cuStreamDestroy_v2", stream);
    cuda("cuCtxDestroy_v2", native_context);
  }

  static void fill(CUdeviceptr to, unsigned value, CUstream in) {
    cuda("cuMemsetD32Async", to, value, count, in);
  }

  ints contents() const {
    ints values(count);
    cuda("cuMemcpyAsync", values.data(), memory, bytes, stream);
    cuda("cuStreamSynchronize", stream);
    return values;
  }

  sycl::queue adopt(CUstream native) const {
    return sycl::make_queue<nvidia>(native, sycl::make_context<nvidia>(native_context),
                                    test::rethrow_first);
  }

  int* pointer() const { return reinterpret_cast<int*>(memory); }

  CUdevice gpu = 0;
  CUcontext native_context = nullptr;
  CUstream stream = nullptr;
  CUdeviceptr memory = 0;
};

TEST_P(cuda_interop, handles_come_back_as_they_went_in) {
  const sycl::queue queue = adopt(stream);
  const std::vector<sycl::device> listed = sycl::device::get_devices();
  EXPECT_EQ(std::count(listed.begin(), listed.end(), queue.get_device()), 1);
  EXPECT_EQ(sycl::make_device<nvidia>(gpu), queue.get_device());
  EXPECT_EQ(sycl::get_native<nvidia>(queue.get_device()), gpu);
  EXPECT_EQ(sycl::get_native<nvidia>(queue.get_context()), native_context);
  EXPECT_EQ(sycl::get_native<nvidia>(queue), stream);
  EXPECT_TRUE(queue.is_in_order());
}

TEST_P(cuda_interop, strange_handles_are_refused) {
  using sycl::errc;
  EXPECT_TRUE(test::throws(errc::invalid, {"a device"}, [] { sycl::make_device<nvidia>(4096); }));
  const sycl::context primary(sycl::make_device<nvidia>(gpu));
  EXPECT_TRUE(test::throws(errc::invalid, {"another CUcontext"},
                           [&] { sycl::make_queue<nvidia>(stream, primary); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"not memory that CUDA allocated"}, [&] {
    sycl::make_buffer<nvidia, int>(reinterpret_cast<CUdeviceptr>(this), primary);
  }));
}

TEST_P(cuda_interop, the_users_memory_is_usm) {
  sycl::queue queue = adopt(stream);
  const sycl::context context = queue.get_context();
  void* on_host = nullptr;
  void* managed = nullptr;
  cuda("cuMemHostAlloc", &on_host, bytes, 0U);
  cuda("cuMemAllocManaged", &managed, bytes, 1U);
  EXPECT_EQ(sycl::get_pointer_type(pointer() + 5, context), sycl::usm::alloc::device);
  EXPECT_EQ(sycl::get_pointer_type(on_host, context), sycl::usm::alloc::host);
  EXPECT_EQ(sycl::get_pointer_type(managed, context), sycl::usm::alloc::shared);
  EXPECT_EQ(sycl::get_pointer_type(this, context), sycl::usm::alloc::unknown);
  EXPECT_EQ(sycl::get_pointer_device(pointer(), context), queue.get_device());
  cuda("cuMemFreeHost", on_host);
  cuda("cuMemFree_v2", managed);

  queue.fill(pointer(), 3, count);
  EXPECT_EQ(contents(), ints(count, 3));
}

TEST_P(cuda_interop, sycls_contexts_do_not_share_their_usm) {
  const sycl::device device = sycl::make_device<nvidia>(gpu);
  const sycl::context owner(device);
  int* own = sycl::malloc_device<int>(1, device, owner);
  EXPECT_EQ(sycl::get_pointer_type(own, sycl::context(device)), sycl::usm::alloc::unknown);
  sycl::free(own, owner);
}

TEST_P(cuda_interop, usm_ends_where_the_user_asked) {
  const sycl::queue queue(sycl::make_device<nvidia>(gpu));
  char* const text = sycl::malloc_device<char>(100, queue);
  EXPECT_EQ(sycl::get_pointer_type(text + 99, queue.get_context()), sycl::usm::alloc::device);
  EXPECT_EQ(sycl::get_pointer_type(text + 100, queue.get_context()), sycl::usm::alloc::unknown);
  const auto handle = reinterpret_cast<CUdeviceptr>(text);
  EXPECT_EQ((sycl::make_buffer<nvidia, char>(handle, queue.get_context()).size()), 100U);
  sycl::free(text, queue);
}

TEST_P(cuda_interop, events_order_streams_both_ways) {
  const sycl::context context = sycl::make_context<nvidia>(native_context);
  sycl::queue queue(context, context.get_devices().at(0));
  int* copy = sycl::malloc_device<int>(count, queue);
  CUevent filled = nullptr;
  cuda("cuEventCreate", &filled, 0U);
  fill(memory, 4, stream);
  cuda("cuEventRecord", filled, stream);

  const sycl::event adopted = sycl::make_event<nvidia>(filled, context);
  EXPECT_EQ(sycl::get_native<nvidia>(adopted), filled);
  const sycl::event saved = queue.copy(pointer(), copy, count, adopted);
  const sycl::event cleared = queue.fill(pointer(), 0, count, saved);
  const sycl::event restored = queue.copy(copy, pointer(), count, cleared);
  EXPECT_EQ(sycl::get_native<nvidia>(restored), sycl::get_native<nvidia>(restored));
  cuda("cuStreamWaitEvent", stream, sycl::get_native<nvidia>(restored), 0U);
  EXPECT_EQ(contents(), ints(count, 4));
  sycl::free(copy, queue);
  cuda("cuEventDestroy_v2", filled);
}

TEST_P(cuda_interop, a_buffer_starts_and_ends_in_the_users_memory) {
  fill(memory, 5, stream);
  cuda("cuStreamSynchronize", stream);
  {
    sycl::buffer buffer =
        sycl::make_buffer<nvidia, int>(memory, sycl::make_context<nvidia>(native_context));
    EXPECT_EQ(sycl::get_native<nvidia>(buffer), memory);
    const sycl::host_accessor values(buffer);
    EXPECT_EQ(values.size(), count);
    for (int& each : values) ++each;
  }
  EXPECT_EQ(contents(), ints(count, 6));
}

TEST_P(cuda_interop, a_buffer_outlives_the_stream_that_used_it) {
  sycl::buffer<int> buffer(count);
  CUstream brief = nullptr;
  cuda("cuStreamCreate", &brief, 1U);
  adopt(brief).fill(sycl::accessor(buffer, sycl::write_only), 7);
  cuda("cuStreamDestroy_v2", brief);
  EXPECT_EQ(test::contents(buffer), ints(count, 7));
}

TEST_P(cuda_interop, a_host_task_has_the_context_current_and_need_not_wait) {
  sycl::queue queue(sycl::make_device<nvidia>(gpu), test::rethrow_first);
  sycl::buffer<int> buffer(count);
  for (const bool uses_default_stream : {false, true}) {
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor values(buffer, commands, sycl::write_only);
      commands.host_task([=, this](sycl::interop_handle handle) {
        CUcontext current = nullptr;
        cuda("cuCtxGetCurrent", &current);
        EXPECT_EQ(current, handle.get_native_context<nvidia>());
        EXPECT_EQ(handle.get_native_device<nvidia>(), gpu);
        fill(handle.get_native_mem<nvidia>(values), 8 + uses_default_stream,
             uses_default_stream ? nullptr : handle.get_native_queue<nvidia>());
      });
    });
    EXPECT_EQ(test::contents(buffer), ints(count, 8 + uses_default_stream));
  }
  queue.wait_and_throw();
}

TEST_P(cuda_interop, a_native_command_has_the_context_current_and_the_queues_stream) {
  sycl::queue queue(sycl::make_device<nvidia>(gpu), test::rethrow_first);
  sycl::buffer<int> buffer(count);
  queue.fill(sycl::accessor(buffer, sycl::write_only), 7);
  std::thread::id caller;
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands);
    commands.ext_codeplay_enqueue_native_command([&, values](sycl::interop_handle handle) {
      caller = std::this_thread::get_id();
      CUcontext current = nullptr;
      cuda("cuCtxGetCurrent", &current);
      EXPECT_EQ(current, handle.get_native_context<nvidia>());
      EXPECT_EQ(sycl::get_native<nvidia>(queue), handle.get_native_queue<nvidia>());
      fill(handle.get_native_mem<nvidia>(values), 9, sycl::get_native<nvidia>(queue));
    });
  });
  EXPECT_EQ(caller, std::this_thread::get_id());
  EXPECT_EQ(test::contents(buffer), ints(count, 9));
  queue.wait_and_throw();
}

TEST_P(cuda_interop, a_thread_without_a_context_gets_the_primary_one) {
  const sycl::queue queue(sycl::make_device<nvidia>(gpu));
  std::thread([&] {
    CUstream own = sycl::get_native<nvidia>(queue);
    CUcontext current = nullptr;
    CUcontext home = nullptr;
    cuda("cuCtxGetCurrent", &current);
    cuda("cuStreamGetCtx", own, &home);
    EXPECT_EQ(current, home);
  }).join();
}

// With targetsync, LLVM's OpenMP runtime names neither device nor context.
TEST_P(cuda_interop, openmps_stream_or_context_is_enough_for_a_queue) {
  stand_in_interop with_stream{.runtime = omp_ifr_cuda, .targetsync = stream};
  stand_in_interop with_context{.runtime = omp_ifr_cuda, .context = native_context};
  for (stand_in_interop* object : {&with_stream, &with_context}) {
    const sycl::queue queue = sycl::ext::spoke::make_queue(object);
    EXPECT_EQ(sycl::get_native<nvidia>(queue.get_device()), gpu);
    EXPECT_EQ(sycl::get_native<nvidia>(queue.get_context()), native_context);
    EXPECT_EQ(sycl::get_native<nvidia>(queue) == stream, object == &with_stream);
  }
}

TEST_P(cuda_interop, kernels_run_in_the_users_context_and_stream) {
  int* values = pointer();
  fill(memory, 2, stream);
  sycl::context context = sycl::make_context<nvidia>(native_context);
  sycl::queue queue = sycl::make_queue<nvidia>(stream, context);
  queue.parallel_for(count, [=](std::size_t i) { values[i] *= 21; });
  EXPECT_EQ(contents(), ints(count, 42));

  queue.parallel_for(sycl::range(count - 1), sycl::reduction(values, sycl::plus<>()),
                     [=](sycl::id<1> i, auto& sum) { sum += values[i + 1]; });
  EXPECT_EQ(contents()[0], 42 * static_cast<int>(count));
}

INSTANTIATE_TEST_SUITE_P(on, cuda_interop, testing::Range(0, test::count_cuda_devices()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(cuda_interop);

}  // namespace
