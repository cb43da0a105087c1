// The test driver rejects what it says it does. Without these, a quiet driver would prove nothing.
#include <cstdlib>
#include <functional>
#include <string>

#include <gtest/gtest.h>
#include <level_zero/ze_api.h>

namespace {

constexpr ze_result_t success = ZE_RESULT_SUCCESS;

testing::AssertionResult rejects(const std::string& complaint,
                                 const std::function<ze_result_t()>& call) {
  testing::internal::CaptureStderr();
  const ze_result_t result = call();
  const std::string printed = testing::internal::GetCapturedStderr();
  if (result != success && printed.find(complaint) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it gave " << result << " and printed: " << printed;
}

class driver_test : public testing::Test {
 protected:
  void SetUp() override {
    std::uint32_t one = 1;
    std::uint32_t two = 2;
    ze_driver_handle_t driver = nullptr;
    ASSERT_EQ(zeInit(0), success);
    ASSERT_EQ(zeDriverGet(&one, &driver), success);
    ASSERT_EQ(zeDeviceGet(driver, &two, devices), success);
    const ze_context_desc_t plain{};
    ASSERT_EQ(zeContextCreate(driver, &plain, &context), success);
    ASSERT_EQ(zeCommandListCreateImmediate(context, devices[0], &queue_shape, &list), success);
    ze_event_pool_desc_t pool_shape{};
    pool_shape.count = 2;
    ASSERT_EQ(zeEventPoolCreate(context, &pool_shape, 0, nullptr, &pool), success);
    ze_event_desc_t shape{};
    ASSERT_EQ(zeEventCreate(pool, &shape, &gate), success);
    shape.index = 1;
    ASSERT_EQ(zeEventCreate(pool, &shape, &done), success);
  }

  void TearDown() override {
    for (const ze_result_t result :
         {zeCommandListDestroy(list), zeEventDestroy(gate), zeEventDestroy(done),
          zeEventPoolDestroy(pool), zeContextDestroy(context)})
      EXPECT_EQ(result, success);
  }

  void* allocate(ze_device_handle_t device) {
    const ze_device_mem_alloc_desc_t plain{};
    void* memory = nullptr;
    EXPECT_EQ(zeMemAllocDevice(context, &plain, 64, 0, device, &memory), success);
    return memory;
  }

  ze_result_t fill(void* to, char value, std::size_t bytes) {
    return zeCommandListAppendMemoryFill(list, to, &value, 1, bytes, nullptr, 0, nullptr);
  }

  void open_gate_and_wait() {
    ASSERT_EQ(zeCommandListAppendBarrier(list, done, 0, nullptr), success);
    ASSERT_EQ(zeEventHostSignal(gate), success);
    ASSERT_EQ(zeEventHostSynchronize(done, UINT64_MAX), success);
  }

  const ze_command_queue_desc_t queue_shape{};
  ze_device_handle_t devices[2] = {};
  ze_context_handle_t context = nullptr;
  ze_command_list_handle_t list = nullptr;
  ze_event_pool_handle_t pool = nullptr;
  ze_event_handle_t gate = nullptr;
  ze_event_handle_t done = nullptr;
};

TEST_F(driver_test, rejects_stale_and_foreign_handles) {
  ze_command_queue_handle_t queue = nullptr;
  ASSERT_EQ(zeCommandQueueCreate(context, devices[0], &queue_shape, &queue), success);
  ASSERT_EQ(zeCommandQueueDestroy(queue), success);
  EXPECT_TRUE(rejects("has been destroyed", [&] { return zeCommandQueueDestroy(queue); }));
  EXPECT_TRUE(rejects("not a handle of this driver", [&] {
    return zeEventQueryStatus(reinterpret_cast<ze_event_handle_t>(this));
  }));
  EXPECT_TRUE(rejects("another kind", [&] {
    return zeEventQueryStatus(reinterpret_cast<ze_event_handle_t>(list));
  }));
  EXPECT_TRUE(rejects("destroyed first", [&] { return zeEventPoolDestroy(pool); }));
}

TEST_F(driver_test, rejects_letting_go_of_what_unfinished_commands_use) {
  void* memory = allocate(devices[0]);
  ASSERT_EQ(zeCommandListAppendWaitOnEvents(list, 1, &gate), success);
  ASSERT_EQ(fill(memory, 1, 64), success);
  EXPECT_TRUE(rejects("busy", [&] { return zeEventHostReset(gate); }));
  EXPECT_TRUE(rejects("in use", [&] { return zeEventDestroy(gate); }));
  EXPECT_TRUE(rejects("in use", [&] { return zeCommandListDestroy(list); }));
  EXPECT_TRUE(rejects("in use", [&] { return zeMemFree(context, memory); }));
  open_gate_and_wait();
  EXPECT_EQ(zeEventHostReset(gate), success);
  EXPECT_EQ(zeMemFree(context, memory), success);
  EXPECT_TRUE(rejects("has been freed", [&] { return zeMemFree(context, memory); }));
}

TEST_F(driver_test, rejects_memory_that_a_command_may_not_use) {
  void* own = allocate(devices[0]);
  void* foreign = allocate(devices[1]);
  EXPECT_TRUE(rejects("past the end", [&] { return fill(own, 1, 65); }));
  EXPECT_TRUE(rejects("not a peer", [&] { return fill(foreign, 1, 64); }));
  EXPECT_TRUE(rejects("overlap", [&] {
    return zeCommandListAppendMemoryCopy(list, own, own, 8, nullptr, 0, nullptr);
  }));
  zeMemFree(context, own);
  zeMemFree(context, foreign);
}

TEST_F(driver_test, runs_commands_later_and_reorders_those_without_a_barrier) {
  char values[2] = {};
  ASSERT_EQ(zeCommandListAppendWaitOnEvents(list, 1, &gate), success);
  fill(values, 1, 2);
  fill(values, 2, 2);
  zeCommandListAppendBarrier(list, nullptr, 0, nullptr);
  fill(values + 1, 3, 1);
  EXPECT_EQ(values[0], 0);
  open_gate_and_wait();
  EXPECT_EQ(std::string(values, 2), "\1\3");
}

TEST_F(driver_test, logs_why_a_module_does_not_build) {
  const std::uint8_t code[24] = {};
  ze_module_desc_t source{};
  source.inputSize = sizeof code;
  source.pInputModule = code;
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  EXPECT_EQ(zeModuleCreate(context, devices[0], &source, &module, &log),
            ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
  char text[128] = {};
  std::size_t size = sizeof text;
  zeModuleBuildLogGetString(log, &size, text);
  EXPECT_STREQ(text, "the input is neither SPIR-V nor a binary of this driver");
  zeModuleBuildLogDestroy(log);
}

TEST_F(driver_test, reports_leaks_at_exit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(0), testing::ExitedWithCode(0), "leak: 1 x context.*leak: 2 x event\n");
}

}  // namespace
