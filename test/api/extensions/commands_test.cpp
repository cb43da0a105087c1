// DPC++'s extensions to queues, handlers and devices.
#include <random>

#include "api/extensions/other_file.hpp"
#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

namespace ex = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::info::device;
using sycl::errc;
using sycl::handler;
using test::is_complete;

static_assert(sizeof(sycl::queue) == 2 * sizeof(void*));

using commands = test::on_every_device;

TEST_P(commands, a_barrier_separates_all_earlier_commands_from_all_later_ones) {
  int* value = shared<int>(2, 1);
  test::gate gate(queue);
  queue.single_task(gate.event, [=] { value[0] += 2; });
  const sycl::event barrier = queue.ext_oneapi_submit_barrier();
  const sycl::event copy = queue.copy(value, value + 1, 1);
  int seen = 0;
  const sycl::event task = queue.submit([&](handler& h) { h.host_task([&] { seen = value[0]; }); });
  EXPECT_FALSE(is_complete(barrier) || is_complete(copy) || is_complete(task));
  EXPECT_FALSE(queue.ext_oneapi_empty());
  gate.open();
  queue.wait();
  EXPECT_EQ(value[1], 3);
  EXPECT_EQ(seen, 3);
  EXPECT_TRUE(queue.ext_oneapi_empty());
}

TEST_P(commands, a_host_task_after_a_barrier_waits_for_work_in_the_stream) {
  constexpr int count = 1 << 22;
  int* values = shared<int>(count);
  queue.fill(values, 7, count);
  ex::barrier(queue);
  int last = 0;
  queue.submit([&](handler& h) { h.host_task([&] { last = values[count - 1]; }); }).wait();
  EXPECT_EQ(last, 7);
}

TEST_P(commands, a_barrier_with_a_list_waits_for_that_alone) {
  sycl::queue other(device);
  int* value = shared<int>(1);
  test::gate unrelated(queue);
  test::gate listed(other);
  queue.ext_oneapi_submit_barrier({listed.event});
  const sycl::event later = queue.fill(value, 5, 1);
  EXPECT_FALSE(is_complete(later));
  listed.open();
  later.wait();
  EXPECT_EQ(*value, 5);
  EXPECT_FALSE(is_complete(unrelated.event));
}

TEST_P(commands, barriers_mark_times_and_the_last_event) {
  sycl::queue timed(device,
                    {sycl::property::queue::in_order(), sycl::property::queue::enable_profiling(),
                     sycl::ext::oneapi::property::queue::priority_high()});
  const sycl::event start = ex::submit_profiling_tag(timed);
  test::gate gate(timed);
  const sycl::event stop = *timed.ext_oneapi_get_last_event();
  EXPECT_FALSE(is_complete(stop));
  gate.open();
  using end = sycl::info::event_profiling::command_end;
  EXPECT_LT(start.get_profiling_info<end>(), stop.get_profiling_info<end>());
  EXPECT_TRUE(timed.has_property<sycl::ext::oneapi::property::queue::priority_high>());
  EXPECT_TRUE(
      test::throws(errc::invalid, {"in-order"}, [&] { queue.ext_oneapi_get_last_event(); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"profiling"}, [&] { ex::submit_profiling_tag(queue); }));
}

TEST_P(commands, a_native_command_runs_once_after_host_work_and_reports_what_it_throws) {
  int calls = 0;
  test::gate gate(queue);
  queue.submit([&](handler& h) {
    h.depends_on(gate.event);
    h.ext_codeplay_enqueue_native_command([&](sycl::interop_handle handle) {
      calls += handle.get_backend() == device.get_backend() ? 1 : 100;
      throw sycl::exception(errc::runtime, "from the command");
    });
  });
  EXPECT_EQ(calls, 0);
  gate.open();
  EXPECT_TRUE(test::throws(errc::runtime, {"from the command"}, [&] { queue.wait_and_throw(); }));
  EXPECT_EQ(calls, 1);
}

TEST_P(commands, two_dimensional_copies_and_fills_touch_their_rows_alone) {
  constexpr std::size_t size = 128;
  short* from = shared<short>(size);
  short* to = shared<short>(size);
  std::iota(from, from + size, short{1});
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    const std::size_t width = random() % 6, height = random() % 6;
    const std::size_t to_pitch = width + random() % 3, from_pitch = width + random() % 3;
    std::fill_n(to, size, short{-1});
    const sycl::event done =
        round % 4 == 0 ? queue.ext_oneapi_copy2d(from, from_pitch, to, to_pitch, width, height)
        : round % 4 == 1
            ? queue.ext_oneapi_memcpy2d(to, 2 * to_pitch, from, 2 * from_pitch, 2 * width, height)
        : round % 4 == 2 ? queue.ext_oneapi_fill2d(to, to_pitch, short{0x0303}, width, height)
                         : queue.ext_oneapi_memset2d(to, 2 * to_pitch, 3, 2 * width, height);
    std::vector<short> want(size, -1);
    for (std::size_t y = 0; y < height; ++y)
      for (std::size_t x = 0; x < width; ++x)
        want[y * to_pitch + x] = round % 4 < 2 ? from[y * from_pitch + x] : short{0x0303};
    done.wait();
    ASSERT_EQ(std::vector(to, to + size), want) << "round " << round;
  }
  EXPECT_TRUE(test::throws(errc::invalid, {"width of 5", "pitch of 4"},
                           [&] { queue.ext_oneapi_copy2d(from, 4, to, 8, 5, 2); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"larger than any memory"},
                           [&] { queue.ext_oneapi_memset2d(to, 8, 0, 4, SIZE_MAX / 2); }));
}

TEST_P(commands, many_rows_are_shared_among_threads) {
  constexpr std::size_t rows = 64, width = 5001, pitch = 5003;
  int* wide = shared<int>(rows * pitch);
  std::vector<int> narrow(rows * width);
  std::iota(wide, wide + rows * pitch, 0);
  const sycl::event filled = queue.ext_oneapi_fill2d(wide + 1, pitch, -2, width - 2, rows);
  queue.ext_oneapi_copy2d(wide, pitch, narrow.data(), width, width, rows, filled).wait();
  for (std::size_t y = 0; y < rows; ++y)
    for (std::size_t x = 0; x < width; ++x)
      ASSERT_EQ(narrow[y * width + x], x % (width - 1) == 0 ? static_cast<int>(y * pitch + x) : -2);
}

TEST_P(commands, shortcuts_wait_for_events_in_any_form_that_makes_a_vector) {
  int* v = shared<int>(5);
  test::gate gate(queue);
  const sycl::event done;
  const std::vector<sycl::event> both{done, gate.event};
  const auto mark = [=](sycl::id<1> i) { v[i] = 1; };
  const sycl::range<1> one(1);
  const std::vector<sycl::event> later{
      queue.copy(v + 3, v + 4, 1, {done, gate.event}),
      queue.prefetch(v, sizeof(int), {both.begin(), both.end()}),
      queue.parallel_for(one, {both}, mark),
      queue.parallel_for(one, sycl::id<1>(1), gate.event, mark),
      queue.parallel_for(one, sycl::id<1>(2), {done, gate.event}, mark)};
  for (const sycl::event& each : later) EXPECT_FALSE(is_complete(each));
  gate.open();
  sycl::event::wait(later);
  EXPECT_EQ(std::vector(v, v + 5), (std::vector{1, 1, 1, 0, 0}));
}

TEST_P(commands, the_free_functions_enqueue) {
  sycl::queue ordered(device, {sycl::property::queue::in_order(),
                               sycl::ext::oneapi::property::queue::discard_events()});
  int* v = shared<int>(9);
  ex::fill(ordered, v, 1, 8);
  ex::parallel_for(ordered, sycl::range(8), [=](sycl::id<1> i) { v[i] += static_cast<int>(i); });
  ex::submit(ordered, [&](handler& h) {
    ex::nd_launch(
        h, ex::launch_config(sycl::nd_range<1>(8, 4)),
        [=](sycl::nd_item<1> item, auto& sum) { sum += v[item.get_global_id(0)]; },
        sycl::reduction(v + 8, sycl::plus<>()));
  });
  ex::single_task(ordered, [=] { v[8] *= 2; });
  ex::memset(ordered, v, 0, sizeof(int));
  ex::copy(ordered, v + 8, v + 1, 1);
  ex::submit_with_event(ordered, [&](handler& h) { ex::memcpy(h, v + 2, v, sizeof(int)); }).wait();
  EXPECT_EQ(std::vector(v, v + 4), (std::vector{0, 72, 0, 4}));
}

ex::device_global<int> counter;
ex::device_global<const float[100], decltype(ex::properties(ex::device_image_scope))> table{1, 2.5};

TEST_P(commands, each_context_keeps_its_own_device_globals) {
  int* out = shared<int>(1);
  const auto count_to = [](sycl::queue& on) {
    on.parallel_for(100, [](sycl::id<1> i) {
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(counter) +=
            static_cast<int>(2 * table[i]);
      }).wait();
    int found = -1;
    on.copy(counter, &found).wait();
    return found;
  };
  sycl::queue first(sycl::context(device), device);
  sycl::queue second(first.get_context(), device);
  sycl::queue apart(sycl::context(device), device);
  EXPECT_EQ(count_to(first), 7);
  const float more[] = {10, 20};
  second.copy(more, table, 2, 98).wait();
  EXPECT_EQ(count_to(second), 74);
  EXPECT_EQ(count_to(apart), 7);

  // A closure that is too large to be a parameter.
  std::array<char, 70'001> large{};
  large.back() = 3;
  const int start = 40;
  queue.single_task(queue.memcpy(counter, &start), [=] { *out = counter + large.back(); }).wait();
  EXPECT_EQ(*out, 43);

  EXPECT_TRUE(test::throws(errc::invalid, {"2 elements", "99", "100"},
                           [&] { queue.copy(more, table, 2, 99); }));
  EXPECT_TRUE(test::throws(errc::feature_not_supported, {"on the host"}, [] { counter = 1; }));
}

TEST_P(commands, files_share_a_device_global) {
  sycl::queue fresh(sycl::context(device), device, sycl::property::queue::in_order());
  fresh.single_task([] {
    shared_counter = 10;
    add_to_shared_counter(5);
    const int calls = add_to_shared_counter(shared_counter);
    shared_counter.get() += 100 * calls;
  });
  int found = 0;
  fresh.memcpy(&found, shared_counter).wait();
  EXPECT_EQ(found, 230);
}

TEST_P(commands, a_device_answers_a_query_if_it_has_the_aspect) {
  const auto answers = [&](sycl::aspect needed, auto query) {
    const bool refuses = test::throws(errc::feature_not_supported,
                                      {sycl::detail::aspect_names[static_cast<int>(needed)]},
                                      [&] { device.get_info<decltype(query)>(); });
    EXPECT_NE(refuses, device.has(needed));
    return !refuses;
  };
  using enum sycl::aspect;
  answers(ext_intel_pci_address, intel::pci_address());
  answers(ext_intel_memory_bus_width, intel::memory_bus_width());
  answers(ext_intel_gpu_eu_count, intel::gpu_eu_count());
  if (answers(ext_intel_free_memory, intel::free_memory())) {
    EXPECT_GT(device.get_info<intel::free_memory>(), 1U << 20U);
    EXPECT_LE(device.get_info<intel::free_memory>(),
              device.get_info<sycl::info::device::global_mem_size>());
  }
  if (answers(ext_intel_device_info_uuid, intel::uuid()))
    EXPECT_NE(device.get_info<intel::uuid>(), intel::uuid::return_type());
  EXPECT_TRUE(!device.is_cpu() ||
              (device.has(ext_intel_free_memory) && device.has(ext_intel_device_info_uuid)));
  EXPECT_EQ(device.ext_oneapi_architecture_is(ex::architecture::x86_64), device.is_cpu());
  EXPECT_EQ(device.get_info<ex::info::device::max_work_groups<3>>()[0], 0x7fffffffU);
}

SPOKE_TEST_ON_EVERY_DEVICE(commands);

}  // namespace
