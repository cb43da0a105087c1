// OpenCL's platforms, devices, contexts, queues, events and memory, in both directions.
#include <future>
#include <numeric>

#include <CL/cl_ext.h>
#include <sycl/ext/spoke/openmp.hpp>

#include "interop/opencl_support.hpp"

namespace {

using namespace std::chrono_literals;
using opencl_interop = test::with_opencl;
using sycl::opencl::get_reference_count;
using test::ints;
using test::opencl;

void add_one(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands);
    commands.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { ++values[i]; });
  });
}

// This is the program's first call of SYCL.
TEST_F(opencl_interop, handles_give_the_listed_device_and_platform) {
  const sycl::device device = sycl::make_device<opencl>(device_id);
  const std::vector<sycl::device> listed = sycl::device::get_devices();
  EXPECT_EQ(std::count(listed.begin(), listed.end(), device), 1);
  EXPECT_EQ(sycl::make_platform<opencl>(platform_id), device.get_platform());
  EXPECT_EQ(sycl::get_native<opencl>(device), device_id);
  EXPECT_EQ(sycl::get_native<opencl>(device.get_platform()), platform_id);
  EXPECT_EQ(sycl::make_context<opencl>(native_context).get_devices(), std::vector{device});
  EXPECT_TRUE(sycl::opencl::has_extension(device, "cl_khr_il_program"));
  EXPECT_FALSE(sycl::opencl::has_extension(device.get_platform(), "cl_khr_il"));
}

TEST_F(opencl_interop, strange_handles_are_refused) {
  using sycl::errc;
  EXPECT_TRUE(test::throws(errc::invalid, {"0x8", "a device"},
                           [] { sycl::make_device<opencl>(reinterpret_cast<cl_device_id>(8)); }));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"a platform"}, [] { sycl::make_platform<opencl>(nullptr); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"null"}, [] { sycl::make_context<opencl>(nullptr); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"no device"}, [&] {
    sycl::make_context<opencl>(reinterpret_cast<cl_context>(this));
  }));
  const sycl::context other(sycl::make_device<opencl>(device_id));
  EXPECT_TRUE(test::throws(errc::invalid, {"another cl_context"},
                           [&] { sycl::make_queue<opencl>(native_queue, other); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"cl_mem", "null"},
                           [&] { sycl::make_buffer<opencl, int>(nullptr, other); }));
}

TEST_F(opencl_interop, each_side_holds_its_own_reference) {
  const cl_uint context_count = get_reference_count(native_context);
  const cl_uint queue_count = get_reference_count(native_queue);
  {
    const sycl::queue queue = adopt_queue();
    EXPECT_EQ(get_reference_count(native_queue), queue_count + 1);
    EXPECT_EQ(sycl::get_native<opencl>(queue), native_queue);
    EXPECT_EQ(get_reference_count(native_queue), queue_count + 2);
    clReleaseCommandQueue(native_queue);
  }
  EXPECT_EQ(get_reference_count(native_queue), queue_count);
  EXPECT_EQ(get_reference_count(native_context), context_count);

  cl_command_queue own =
      sycl::get_native<opencl>(sycl::queue(sycl::make_device<opencl>(device_id)));
  EXPECT_EQ(get_reference_count(own), 1U);
  EXPECT_EQ(clFinish(own), CL_SUCCESS);
  clReleaseCommandQueue(own);
}

TEST_F(opencl_interop, a_queue_keeps_its_properties_and_its_order) {
  const sycl::context context = sycl::make_context<opencl>(native_context);
  cl_command_queue native =
      create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  sycl::queue queue = sycl::make_queue<opencl>(native, context);
  clReleaseCommandQueue(native);
  EXPECT_FALSE(queue.is_in_order());
  EXPECT_TRUE(adopt_queue().is_in_order());

  sycl::buffer<int> buffer(1000);
  const sycl::event filled = queue.fill(sycl::accessor(buffer, sycl::write_only), 0);
  for (int round = 0; round < 50; ++round) add_one(queue, buffer);
  EXPECT_EQ(test::contents(buffer), ints(1000, 50));
  EXPECT_GT(filled.get_profiling_info<sycl::info::event_profiling::command_end>(), 0U);
}

TEST_F(opencl_interop, waiting_for_a_queue_covers_the_users_commands) {
  sycl::queue queue = adopt_queue();
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  clEnqueueBarrierWithWaitList(native_queue, 1, &gate, nullptr);
  std::future waiter = std::async(std::launch::async, [&] { queue.wait(); });
  EXPECT_EQ(waiter.wait_for(30ms), std::future_status::timeout);
  clSetUserEventStatus(gate, CL_COMPLETE);
  waiter.get();
  clReleaseEvent(gate);
}

TEST_F(opencl_interop, a_user_event_holds_back_only_what_depends_on_it) {
  sycl::queue queue(sycl::make_context<opencl>(native_context),
                    sycl::make_device<opencl>(device_id));
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  int* values = sycl::malloc_device<int>(2, queue);
  const sycl::event opened = sycl::make_event<opencl>({gate}, queue.get_context());
  EXPECT_EQ(sycl::get_native<opencl>(opened), std::vector{gate});
  clReleaseEvent(gate);

  const sycl::event held = queue.fill(values, 1, 1, opened);
  queue.fill(values + 1, 2, 1).wait();
  EXPECT_FALSE(test::is_complete(opened));
  EXPECT_FALSE(test::is_complete(held));

  ints seen(2);
  const std::vector<cl_event> copied =
      sycl::get_native<opencl>(queue.copy(values, seen.data(), 2, held));
  ASSERT_EQ(copied.size(), 1U);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clReleaseEvent(gate);
  EXPECT_EQ(clWaitForEvents(1, copied.data()), CL_SUCCESS);
  EXPECT_EQ(seen, (ints{1, 2}));
  clReleaseEvent(copied[0]);
  sycl::free(values, queue);
}

TEST_F(opencl_interop, an_event_has_the_drivers_times) {
  cl_command_queue profiling = create_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_event native = nullptr;
  clEnqueueMarkerWithWaitList(profiling, 0, nullptr, &native);
  const std::uint64_t end =
      sycl::make_event<opencl>(native, sycl::make_context<opencl>(native_context))
          .get_profiling_info<sycl::info::event_profiling::command_end>();
  cl_ulong wanted = 0;
  clGetEventProfilingInfo(native, CL_PROFILING_COMMAND_END, sizeof wanted, &wanted, nullptr);
  EXPECT_EQ(end, wanted);
  clReleaseEvent(native);
  clReleaseCommandQueue(profiling);
}

TEST_F(opencl_interop, the_users_sub_devices_have_their_parent) {
  const cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  const sycl::device whole = sycl::make_device<opencl>(device_id);
  std::vector<cl_device_id> parts(whole.get_info<sycl::info::device::max_compute_units>());
  if (parts.size() < 2) GTEST_SKIP() << "the device has one compute unit";
  ASSERT_EQ(clCreateSubDevices(device_id, singly, parts.size(), parts.data(), nullptr), CL_SUCCESS);
  cl_context native = clCreateContext(nullptr, 1, &parts[1], nullptr, nullptr, nullptr);
  const sycl::context context = sycl::make_context<opencl>(native);
  const sycl::device part = sycl::make_device<opencl>(parts[1]);
  cl_device_id member = nullptr;  // PoCL names the parent
  clGetContextInfo(native, CL_CONTEXT_DEVICES, sizeof(cl_device_id), static_cast<void*>(&member),
                   nullptr);
  cl_command_queue on_part = clCreateCommandQueueWithProperties(native, parts[1], nullptr, nullptr);
  clReleaseContext(native);
  for (cl_device_id each : parts) clReleaseDevice(each);

  EXPECT_EQ(context.get_devices(), std::vector{sycl::make_device<opencl>(member)});
  EXPECT_EQ(part.get_info<sycl::info::device::parent_device>(), whole);
  EXPECT_EQ(part.get_info<sycl::info::device::partition_type_property>(),
            sycl::info::partition_property::partition_equally);
  sycl::queue queue = sycl::make_queue<opencl>(on_part, context);
  clReleaseCommandQueue(on_part);
  ints data{1};
  sycl::buffer buffer(data);
  add_one(queue, buffer);
  EXPECT_EQ(test::contents(buffer), ints{2});
}

TEST_F(opencl_interop, a_failed_event_reaches_the_handler_with_its_code) {
  cl_int code = CL_SUCCESS;
  const auto context = sycl::make_context<opencl>(native_context, [&](sycl::exception_list errors) {
    try {
      test::rethrow_first(errors);
    } catch (sycl::exception& error) {
      code = sycl::opencl::get_error_code(error);
    }
  });
  for (const cl_int failure : {CL_OUT_OF_RESOURCES, -1234}) {
    cl_event native = clCreateUserEvent(native_context, nullptr);
    clSetUserEventStatus(native, failure);
    sycl::make_event<opencl>(native, context).wait_and_throw();
    clReleaseEvent(native);
    EXPECT_EQ(code, failure);
  }
  EXPECT_EQ(sycl::opencl::get_error_code(sycl::exception(sycl::errc::invalid)), CL_SUCCESS);
}

TEST_F(opencl_interop, a_buffer_starts_and_ends_in_its_cl_mem) {
  cl_mem memory = create_memory({0, 0, 0});
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  {
    sycl::queue queue = adopt_queue();
    sycl::queue cpu{[](const sycl::device& each) { return each.get_backend() != opencl ? 1 : -1; }};
    sycl::buffer buffer = sycl::make_buffer<opencl, int>(
        memory, queue.get_context(), sycl::make_event<opencl>(gate, queue.get_context()));
    EXPECT_EQ(buffer.size(), 3U);
    add_one(cpu, buffer);

    const int first[] = {10, 20, 30};
    clEnqueueWriteBuffer(native_queue, memory, CL_TRUE, 0, sizeof first, first, 0, nullptr,
                         nullptr);
    clFinish(native_queue);  // Intel's driver returns as soon as it has put the data aside
    clSetUserEventStatus(gate, CL_COMPLETE);
    add_one(queue, buffer);
    EXPECT_EQ(sycl::get_native<opencl>(buffer), std::vector{memory});
    clReleaseMemObject(memory);
    EXPECT_EQ(contents(memory), (ints{12, 22, 32}));
    add_one(queue, buffer);
  }
  EXPECT_EQ(contents(memory), (ints{13, 23, 33}));
  EXPECT_EQ(clReleaseMemObject(memory), CL_SUCCESS);
  clReleaseEvent(gate);
}

TEST_F(opencl_interop, a_buffer_that_a_kernel_wrote_has_a_cl_mem) {
  sycl::queue queue = adopt_queue();
  ints data{1, 2};
  sycl::buffer buffer(data);
  EXPECT_TRUE(sycl::get_native<opencl>(buffer).empty());
  add_one(queue, buffer);
  const std::vector<cl_mem> natives = sycl::get_native<opencl>(buffer);
  ASSERT_EQ(natives.size(), 1U);
  EXPECT_EQ(contents(natives[0]), (ints{2, 3}));
  clReleaseMemObject(natives[0]);
}

TEST_F(opencl_interop, a_host_task_works_on_a_sub_buffer_without_waiting) {
  sycl::queue queue = adopt_queue();
  constexpr std::size_t half = 1024;
  ints data(2 * half, 1);
  int on_host = 0;
  {
    sycl::buffer whole(data);
    sycl::buffer<int> upper(whole, half, half);
    sycl::buffer flag(&on_host, sycl::range(1));
    add_one(queue, whole);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor values(upper, commands);
      const sycl::accessor written(flag, commands, sycl::write_only_host_task);
      const sycl::accessor stray(whole);
      commands.host_task([=, this](sycl::interop_handle handle) {
        EXPECT_EQ(handle.get_native_context<opencl>(), native_context);
        EXPECT_EQ(handle.get_native_device<opencl>(), device_id);
        EXPECT_TRUE(test::throws(sycl::errc::invalid, {"require"},
                                 [&] { handle.get_native_mem<opencl>(stray); }));
        const int seven = 7;
        clEnqueueFillBuffer(handle.get_native_queue<opencl>(),
                            handle.get_native_mem<opencl>(values).at(0), &seven, sizeof seven, 0,
                            sizeof seven, 0, nullptr, nullptr);
        written[0] = 1;
      });
    });
    add_one(queue, whole);
  }
  ints wanted(2 * half, 3);
  wanted[half] = 8;
  EXPECT_EQ(data, wanted);
  EXPECT_EQ(on_host, 1);
}

TEST_F(opencl_interop, a_native_command_is_ordered_by_the_queue_alone) {
  sycl::queue queue = adopt_queue();
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  cl_mem memory = create_memory({1, 2});
  const auto fill_natively = [&](int value, cl_uint gates) {
    return queue.submit([&](sycl::handler& commands) {
      commands.ext_codeplay_enqueue_native_command([=](sycl::interop_handle handle) {
        clEnqueueFillBuffer(handle.get_native_queue<opencl>(), memory, &value, sizeof value, 0,
                            (gates + 1) * sizeof value, gates, gates != 0 ? &gate : nullptr,
                            nullptr);
      });
    });
  };
  // A host task would not have started the second before the first had ended.
  const sycl::event first = fill_natively(5, 1);
  const sycl::event second = fill_natively(6, 0);
  EXPECT_FALSE(test::is_complete(first) || test::is_complete(second));
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(contents(memory), (ints{6, 5}));
  queue.wait_and_throw();
  clReleaseMemObject(memory);
  clReleaseEvent(gate);
}

TEST_F(opencl_interop, images_pass_both_ways) {
  sycl::queue queue = adopt_queue();
  constexpr cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
  constexpr std::size_t origin[3] = {};
  constexpr std::size_t size[3] = {3, 2, 1};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = size[0];
  shape.image_height = size[1];
  ints channels(24);
  std::iota(channels.begin(), channels.end(), 0);
  cl_mem native = clCreateImage(native_context, CL_MEM_COPY_HOST_PTR, &format, &shape,
                                channels.data(), nullptr);
  const sycl::context context = queue.get_context();
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"3 dimensions"},
                           [&] { sycl::make_unsampled_image<opencl, 3>(native, context); }));
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"image"},
                           [&] { sycl::make_buffer<opencl, int>(native, context); }));
  EXPECT_EQ((sycl::make_sampled_image<opencl, 2>(native, context, {}).get_range()),
            sycl::range(3, 2));
  {
    auto image = sycl::make_unsampled_image<opencl, 2>(native, context);
    const auto pixels = image.get_host_access<sycl::int4>();
    pixels.write(sycl::int2(0, 0), pixels.read(sycl::int2(2, 1)));
  }
  clEnqueueReadImage(native_queue, native, CL_TRUE, origin, size, 0, 0, channels.data(), 0, nullptr,
                     nullptr);
  EXPECT_EQ(channels[0], 20);

  // Each row of this one is followed by a pixel of padding.
  ints padded(32, -1);
  {
    sycl::unsampled_image<2> image(padded.data(), sycl::image_format::r32b32g32a32_sint, {3, 2},
                                   sycl::range<1>(64));
    queue.submit([&](sycl::handler& commands) {
      const auto pixels = image.get_access<sycl::int4, sycl::access_mode::write>(commands);
      commands.host_task([&, pixels](sycl::interop_handle handle) {
        clEnqueueCopyImage(handle.get_native_queue<opencl>(), native,
                           handle.get_native_mem<opencl>(pixels).at(0), origin, origin, size, 0,
                           nullptr, nullptr);
      });
    });
  }
  EXPECT_EQ((ints{padded[11], padded[12], padded[16]}), (ints{11, -1, 12}));
  clReleaseMemObject(native);
}

TEST_F(opencl_interop, openmps_queue_is_enough_for_a_queue) {
  stand_in_interop object{.runtime = omp_ifr_opencl, .targetsync = native_queue};
  const sycl::queue queue = sycl::ext::spoke::make_queue(&object);
  EXPECT_EQ(queue.get_device(), sycl::make_device<opencl>(device_id));
  EXPECT_EQ(sycl::get_native<opencl>(queue), native_queue);
  clReleaseCommandQueue(native_queue);
}

TEST_F(opencl_interop, the_users_usm_is_usm) {
  const auto allocate = reinterpret_cast<clSharedMemAllocINTEL_fn>(
      clGetExtensionFunctionAddressForPlatform(platform_id, "clSharedMemAllocINTEL"));
  const auto release = reinterpret_cast<clMemBlockingFreeINTEL_fn>(
      clGetExtensionFunctionAddressForPlatform(platform_id, "clMemBlockingFreeINTEL"));
  auto* values = static_cast<int*>(allocate(native_context, device_id, nullptr, 8, 0, nullptr));
  sycl::queue queue = adopt_queue();
  EXPECT_EQ(sycl::get_pointer_type(values + 1, queue.get_context()), sycl::usm::alloc::shared);
  EXPECT_EQ(sycl::get_pointer_device(values, queue.get_context()), queue.get_device());
  EXPECT_EQ(sycl::get_pointer_type(&queue, queue.get_context()), sycl::usm::alloc::unknown);
  queue.single_task([=] { values[1] = 5; }).wait();
  EXPECT_EQ(values[1], 5);
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"runtime"}, [&] { sycl::free(values, queue); }));
  EXPECT_EQ(release(native_context, values), CL_SUCCESS);
}

}  // namespace
