// Level Zero's handles in both directions, on the test driver. That reports a handle that is
// destroyed twice or never, which is what shows that ownership is honoured.
#include <fstream>
#include <iterator>

#include "api/support.hpp"
#include "interop/level_zero_handles.hpp"

namespace {

using ints = std::vector<int>;
using sycl::ext::oneapi::level_zero::ownership;
using test::described_as;
using test::ze;

constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;

class level_zero_interop : public testing::Test, protected test::level_zero_handles {
 protected:
  // Whatever SYCL did with them, the handles still work.
  void TearDown() override {
    put({5, 6});
    EXPECT_EQ(contents(), (ints{5, 6}));
    ze(zeMemFree(context, memory));
    destroy();
  }

  void put(const ints& values) const { copy(memory, values.data(), 2 * sizeof(int)); }

  ints contents() const {
    ints values(2);
    copy(values.data(), memory, 2 * sizeof(int));
    return values;
  }

  sycl::device sycl_device() const { return sycl::make_device<level_zero>(device); }
  sycl::context sycl_context() const {
    return sycl::make_context<level_zero>({context, {sycl_device()}});
  }

  ze_command_queue_handle_t create_command_queue() const {
    const auto description =
        described_as<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    ze_command_queue_handle_t made = nullptr;
    ze(zeCommandQueueCreate(context, device, &description, &made));
    return made;
  }

  void expect_to_work(sycl::queue queue) const {
    put({1, 2});
    queue.parallel_for(2, [values = memory](std::size_t i) { values[i] *= 3; }).wait();
    EXPECT_EQ(contents(), (ints{3, 6}));
  }

  int* memory = static_cast<int*>(allocate(2 * sizeof(int)));
};

// This is the program's first call of SYCL.
TEST_F(level_zero_interop, handles_give_the_listed_device_and_platform) {
  const sycl::device made = sycl_device();
  EXPECT_EQ(made, sycl::device::get_devices().front());
  EXPECT_EQ(sycl::make_platform<level_zero>(driver), made.get_platform());
  EXPECT_EQ(sycl::get_native<level_zero>(made), device);
  EXPECT_EQ(sycl::get_native<level_zero>(made.get_platform()), driver);
  EXPECT_EQ(sycl::get_native<level_zero>(sycl_context()), context);
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"no device"},
                           [&] { sycl::make_context<level_zero>({context, {}}); }));
}

TEST_F(level_zero_interop, a_sub_device_is_found_before_sycl_has_partitioned) {
  std::uint32_t count = 2;
  ze_device_handle_t parts[2] = {};
  ze(zeDeviceGetSubDevices(device, &count, parts));
  const sycl::device second = sycl::make_device<level_zero>(parts[1]);
  EXPECT_EQ(second,
            sycl_device()
                .create_sub_devices<sycl::info::partition_property::partition_by_affinity_domain>(
                    sycl::info::partition_affinity_domain::numa)
                .at(1));
}

TEST_F(level_zero_interop, an_unknown_device_is_refused) {
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"a device"}, [] {
    sycl::make_device<level_zero>(reinterpret_cast<ze_device_handle_t>(8));
  }));
}

TEST_F(level_zero_interop, the_users_memory_is_usm) {
  const sycl::queue queue(sycl_context(), sycl_device());
  EXPECT_EQ(sycl::get_pointer_type(memory + 1, queue.get_context()), sycl::usm::alloc::device);
  EXPECT_EQ(sycl::get_pointer_device(memory, queue.get_context()), sycl_device());
  EXPECT_EQ(sycl::get_pointer_type(this, queue.get_context()), sycl::usm::alloc::unknown);
  expect_to_work(queue);
}

TEST_F(level_zero_interop, queues_of_both_forms_are_kept_or_transferred) {
  for (const ownership who : {ownership::keep, ownership::transfer}) {
    ze_command_list_handle_t immediate = create_list(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    ze_command_queue_handle_t batched = create_command_queue();
    using either = sycl::backend_return_t<level_zero, sycl::queue>;
    for (const either native : {either(immediate), either(batched)}) {
      const sycl::queue queue = sycl::make_queue<level_zero>(
          {native, sycl_device(), who, sycl::property::queue::in_order()}, sycl_context());
      EXPECT_TRUE(queue.is_in_order());
      EXPECT_EQ(sycl::get_native<level_zero>(queue), native);
      expect_to_work(queue);
    }
    if (who == ownership::transfer) continue;
    ze(zeCommandListDestroy(immediate));
    ze(zeCommandQueueDestroy(batched));
  }
  sycl::make_context<level_zero>({create_context(), {sycl_device()}, ownership::transfer});
}

TEST_F(level_zero_interop, events_pass_both_ways) {
  auto pool_description = described_as<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  pool_description.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  pool_description.count = 1;
  const auto description = described_as<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
  ze_event_pool_handle_t pool = nullptr;
  ze(zeEventPoolCreate(context, &pool_description, 0, nullptr, &pool));
  for (const ownership who : {ownership::keep, ownership::transfer}) {
    ze_event_handle_t gate = nullptr;
    ze(zeEventCreate(pool, &description, &gate));
    {
      sycl::queue queue(sycl_context(), sycl_device());
      const sycl::event opened = sycl::make_event<level_zero>({gate, who}, queue.get_context());
      EXPECT_EQ(sycl::get_native<level_zero>(opened), gate);
      const sycl::event filled = queue.fill(memory, 7, 2, opened);
      put({0, 0});
      EXPECT_FALSE(test::is_complete(filled));
      ze(zeEventHostSignal(gate));
      ze(zeEventHostSynchronize(sycl::get_native<level_zero>(filled), UINT64_MAX));
      EXPECT_EQ(contents(), (ints{7, 7}));
    }
    if (who == ownership::keep) ze(zeEventDestroy(gate));
  }
  ze(zeEventPoolDestroy(pool));
}

TEST_F(level_zero_interop, a_buffer_is_the_users_memory_in_a_host_task) {
  put({1, 2});
  {
    sycl::queue queue(sycl_context(), sycl_device());
    sycl::buffer buffer =
        sycl::make_buffer<level_zero, int>({memory, ownership::keep}, queue.get_context());
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor values(buffer, commands);
      commands.host_task([=, this](sycl::interop_handle handle) {
        EXPECT_EQ(handle.get_native_mem<level_zero>(values), memory);
        EXPECT_EQ(handle.get_native_context<level_zero>(), context);
        ze(zeCommandListAppendMemoryCopy(
            std::get<ze_command_list_handle_t>(handle.get_native_queue<level_zero>()), memory,
            memory + 1, sizeof(int), nullptr, 0, nullptr));
      });
    });
    sycl::host_accessor(buffer).operator[](1) = 9;
    sycl::make_buffer<level_zero, int>({allocate(8)}, queue.get_context());
  }
  EXPECT_EQ(contents(), (ints{2, 9}));
}

// The handler goes with the context. Host tasks and deferred frees put both in other threads'
// hands.
TEST_F(level_zero_interop, nothing_holds_a_context_once_its_objects_are_gone) {
  const auto held_by_handler = std::make_shared<int>();
  for (int round = 0; round < 90; ++round) {
    sycl::event last;
    {
      sycl::queue queue(sycl::make_context<level_zero>({context, {sycl_device()}},
                                                       [held_by_handler](sycl::exception_list) {}),
                        sycl_device());
      sycl::buffer<int> buffer(2);
      void* const unused = sycl::malloc_device(8, queue);
      queue.submit([&](sycl::handler& commands) {
        commands.fill(sycl::accessor(buffer, commands, sycl::write_only), round);
      });
      last = queue.submit([&](sycl::handler& commands) {
        commands.host_task([values = sycl::accessor(buffer, commands, sycl::read_only_host_task),
                            round] { EXPECT_EQ(values[1], round); });
      });
      if (round % 3 == 0) sycl::free(unused, queue);
      if (round % 3 != 2) {
        queue.wait();
        last = {};
      }
      if (round % 3 != 0) sycl::free(unused, queue);
    }
    last.wait();
    last = {};
    ASSERT_EQ(held_by_handler.use_count(), 1) << "in round " << round;
  }
}

TEST_F(level_zero_interop, modules_and_kernels_are_kept_or_transferred) {
  std::ifstream file(SPOKE_TEST_MODULE, std::ios::binary);
  const std::vector<std::uint8_t> code(std::istreambuf_iterator<char>(file), {});
  auto module_description = described_as<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  module_description.inputSize = code.size();
  module_description.pInputModule = code.data();
  auto kernel_description = described_as<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  kernel_description.pKernelName = "store";

  for (const ownership who : {ownership::keep, ownership::transfer}) {
    ze_module_handle_t module = nullptr;
    ze_kernel_handle_t native = nullptr;
    ze(zeModuleCreate(context, device, &module_description, &module, nullptr));
    ze(zeKernelCreate(module, &kernel_description, &native));
    {
      sycl::queue queue(sycl_context(), sycl_device());
      const auto bundle = sycl::make_kernel_bundle<level_zero, sycl::bundle_state::executable>(
          {module, who}, queue.get_context());
      const sycl::kernel kernel =
          sycl::make_kernel<level_zero>({bundle, native, who}, queue.get_context());
      EXPECT_EQ(sycl::get_native<level_zero>(bundle), std::vector{module});
      EXPECT_EQ(sycl::get_native<level_zero>(kernel), native);
      put({0, 0});
      int index = 0;
      for (const sycl::kernel& each : {kernel, bundle.get_kernel(bundle.get_kernel_ids().at(0))})
        queue.submit([&](sycl::handler& commands) {
          commands.set_args(memory + index++, 4);
          commands.single_task(each);
        });
      queue.wait();
      EXPECT_EQ(contents(), (ints{4, 4}));
    }
    if (who == ownership::transfer) continue;
    ze(zeKernelDestroy(native));
    ze(zeModuleDestroy(module));
  }
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

TEST_F(level_zero_interop, the_spellings_of_2022_work) {
  const auto number = [](auto* handle) { return reinterpret_cast<pi_native_handle>(handle); };
  const sycl::platform platform = sycl::level_zero::make_platform(number(driver));
  const sycl::device made = sycl::level_zero::make_device(platform, number(device));
  EXPECT_EQ(made, sycl_device());
  EXPECT_EQ(made, sycl::detail::make_device(number(device), level_zero));
  EXPECT_EQ(platform, sycl::level_zero::make<sycl::platform>(driver));
  EXPECT_EQ(made, sycl::level_zero::make<sycl::device>(platform, device));
  expect_to_work(sycl::level_zero::make_queue(
      sycl::level_zero::make_context({made}, number(context)), number(create_command_queue())));
  expect_to_work(sycl::level_zero::make<sycl::queue>(
      sycl::level_zero::make<sycl::context>({made}, context), create_command_queue()));
}

}  // namespace
