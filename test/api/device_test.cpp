// Platforms, devices, contexts, exceptions and USM.
#include <cstring>
#include <numeric>
#include <random>
#include <unordered_set>

#include <CL/sycl.hpp>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

namespace info = sycl::info::device;
using sycl::errc;
using sycl::usm::alloc;

static_assert(std::is_same_v<cl::sycl::queue, sycl::queue>);
static_assert(sizeof(sycl::context) == sizeof(void*));

using device_test = test::on_every_device;
using usm_test = test::on_every_device;

TEST_P(device_test, belongs_to_its_platform_and_its_default_context) {
  const sycl::platform platform = device.get_platform();
  EXPECT_EQ(std::ranges::count(sycl::platform::get_platforms(), platform), 1);
  EXPECT_EQ(std::ranges::count(platform.get_devices(device.get_info<info::device_type>()), device),
            1);
  EXPECT_EQ(queue.get_context(), sycl::queue(device).get_context());
  EXPECT_NE(queue.get_context(), sycl::context(device));
  EXPECT_EQ(queue.get_context().get_info<sycl::info::context::platform>(), platform);
  EXPECT_EQ(queue.get_backend(), platform.get_backend());
  EXPECT_EQ((std::unordered_set{queue, queue, sycl::queue(device)}.size()), 2U);
}

TEST_P(device_test, reports_limits_that_agree) {
  EXPECT_NE(device.get_info<info::name>(), "");
  const std::vector<std::size_t> widths = device.get_info<info::sub_group_sizes>();
  ASSERT_FALSE(widths.empty());
  if (device.get_backend() != sycl::backend::opencl) {  // there, the driver decides these
    EXPECT_EQ(device.is_cpu(), device.get_backend() == sycl::backend::native_cpu);
    EXPECT_EQ(std::ranges::count(widths, 32U), 1);
  }
  EXPECT_EQ(device.get_info<info::half_fp_config>().empty(), !device.has(sycl::aspect::fp16));
  EXPECT_EQ(device.get_info<info::max_work_item_sizes<3>>()[2],
            device.get_info<info::max_work_item_sizes<1>>()[0]);
  EXPECT_LE(device.get_info<info::max_mem_alloc_size>(), device.get_info<info::global_mem_size>());
  EXPECT_EQ(std::ranges::count(device.get_info<info::aspects>(), sycl::aspect::fp64), 1);
  EXPECT_EQ(device.get_info<info::max_work_item_dimensions>(), 3U);
  EXPECT_EQ(device.get_info<info::image_support>(), device.get_info<info::max_samplers>() >= 16);
  EXPECT_TRUE(test::throws(errc::invalid, {}, [&] { device.get_info<info::parent_device>(); }));
  EXPECT_EQ(device.get_info<info::native_vector_width_half>() != 0, device.has(sycl::aspect::fp16));
  EXPECT_EQ(device.has_extension("cl_khr_fp64"), device.has(sycl::aspect::fp64));
  EXPECT_FALSE(device.has_extension("cl_khr_fp"));
  for (const std::string& name : device.get_platform().get_info<sycl::info::platform::extensions>())
    EXPECT_TRUE(!name.empty() && device.has_extension(name)) << name;
  EXPECT_GT(device.get_info<sycl::khr::info::device::max_work_group_range<3>>()[0], UINT32_MAX);
}

TEST_P(device_test, answers_opencl_s_queries_only_on_that_backend) {
  if (device.get_backend() == sycl::backend::opencl) {
    EXPECT_TRUE(device.get_backend_info<info::version>().starts_with("OpenCL "));
    EXPECT_TRUE(device.get_info<info::profile>().ends_with("_PROFILE"));
  } else {
    EXPECT_TRUE(test::throws(errc::backend_mismatch, {"opencl"},
                             [&] { device.get_backend_info<info::version>(); }));
    EXPECT_TRUE(test::throws(errc::invalid, {"OpenCL"}, [&] { device.get_info<info::profile>(); }));
  }
  const auto automatic = sycl::device::get_devices(sycl::info::device_type::automatic);
  EXPECT_EQ(std::ranges::count(automatic, device.get_platform(), &sycl::device::get_platform), 1);
}

TEST_P(device_test, is_found_by_every_kind_of_selector) {
  EXPECT_EQ(sycl::device([&](const sycl::device& each) { return each == device ? 1 : 0; }), device);
  const auto by_name = [&](const auto& each) {
    return each.template get_info<info::name>() == device.get_info<info::name>();
  };
  EXPECT_TRUE(by_name(sycl::queue(by_name).get_device()));
  const bool cpu = device.is_cpu();
  EXPECT_EQ(sycl::queue(cpu ? sycl::cpu_selector_v : sycl::gpu_selector_v).get_device().is_cpu(),
            cpu);
  const sycl::aspect type = cpu ? sycl::aspect::cpu : sycl::aspect::gpu;
  EXPECT_TRUE(sycl::device(sycl::aspect_selector(type, sycl::aspect::fp64)).has(type));
  EXPECT_TRUE(sycl::device(sycl::aspect_selector<sycl::aspect::fp64>()).has(sycl::aspect::fp64));
  EXPECT_EQ(sycl::default_selector().select_device(), sycl::device());
}

TEST_P(device_test, is_named_when_no_device_matches) {
  EXPECT_TRUE(test::throws(
      errc::runtime, {device.get_info<info::name>(), "cuda", "native_cpu"},
      [] { const sycl::queue none(sycl::aspect_selector({}, {sycl::aspect::fp64})); }));
}

TEST_P(device_test, can_be_carried_by_an_exception) {
  const sycl::exception with(queue.get_context(), errc::build, "why");
  EXPECT_EQ(with.get_context(), queue.get_context());
  EXPECT_STREQ(with.what(), "why");
  EXPECT_STREQ(with.category().name(), "sycl");
  EXPECT_TRUE(test::throws(errc::invalid, {}, [] { sycl::exception(errc::build).get_context(); }));
}

TEST_P(usm_test, a_kind_is_allocated_if_the_device_has_its_aspect_and_refused_if_not) {
  const sycl::queue alone(sycl::context(device), device);
  for (const auto& [kind, aspect] : {std::pair(alloc::host, sycl::aspect::usm_host_allocations),
                                     {alloc::device, sycl::aspect::usm_device_allocations},
                                     {alloc::shared, sycl::aspect::usm_shared_allocations}}) {
    if (device.has(aspect)) {
      void* memory = sycl::malloc(8, alone, kind);
      EXPECT_NE(memory, nullptr);
      sycl::free(memory, alone);
    } else {
      EXPECT_TRUE(test::throws(errc::feature_not_supported,
                               {sycl::detail::aspect_names[static_cast<int>(aspect)]},
                               [&] { sycl::malloc(8, alone, kind); }));
    }
  }
}

TEST_P(usm_test, allocations_know_their_kind_device_and_extent) {
  require(sycl::aspect::usm_shared_allocations);
  const sycl::context context = queue.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    int* memory = sycl::aligned_alloc<int>(4096, 10, queue, kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 4096, 0U);
    EXPECT_EQ(sycl::get_pointer_type(memory + 9, context), kind);
    EXPECT_EQ(sycl::get_pointer_type(memory + 10, context), alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_device(memory, context),
              kind == alloc::host ? context.get_devices().front() : device);
    sycl::free(memory, context);
    EXPECT_EQ(sycl::get_pointer_type(memory, context), alloc::unknown);
    EXPECT_TRUE(test::throws(errc::invalid, {"once"}, [&] { sycl::free(memory, queue); }));
  }
}

TEST_P(usm_test, impossible_requests_give_null) {
  require(sycl::aspect::usm_shared_allocations);
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    for (const std::size_t count : {std::size_t{0}, SIZE_MAX / 8 + 2, SIZE_MAX / 8, SIZE_MAX >> 8})
      EXPECT_EQ(sycl::malloc<double>(count, queue, kind), nullptr) << count;
    EXPECT_EQ(sycl::aligned_alloc(24, 8, queue, kind), nullptr);
  }
  sycl::usm_allocator<int, alloc::shared> allocator(queue);
  EXPECT_TRUE(test::throws(errc::memory_allocation, {}, [&] { allocator.allocate(SIZE_MAX); }));
}

TEST_P(usm_test, copies_and_fills_touch_only_what_they_are_asked_to) {
  require(sycl::aspect::usm_host_allocations);
  sycl::queue in_order(device, sycl::property::queue::in_order());
  std::vector<short, sycl::usm_allocator<short, alloc::host>> host(8, 0, in_order);
  std::iota(host.begin(), host.end(), 0);
  auto* memory = static_cast<short*>(sycl::malloc_device(16, device, in_order.get_context()));
  in_order.copy(host.data(), memory, 8);
  in_order.memset(memory + 1, 1, 2);
  in_order.fill(memory + 3, std::array<short, 3>{7, 8, 9}, 1);
  in_order.memcpy(nullptr, nullptr, 0);
  in_order.mem_advise(memory, 16, 0);
  in_order.prefetch(memory, 16);
  in_order.submit([&](sycl::handler& commands) { commands.memcpy(host.data(), memory, 14); })
      .wait();
  EXPECT_EQ(std::vector(host.begin(), host.end()), (std::vector<short>{0, 257, 2, 7, 8, 9, 6, 7}));

  EXPECT_TRUE(
      test::throws(errc::invalid, {"source", "null"}, [&] { queue.memcpy(memory, nullptr, 1); }));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"overflowed"}, [&] { queue.fill(memory, 1, SIZE_MAX / 2); }));
  sycl::free(memory, in_order);
}

TEST_P(usm_test, a_large_copy_from_or_to_ordinary_memory_keeps_its_place_in_the_queue) {
  constexpr std::size_t count = 2'500'003;
  sycl::queue in_order(device, sycl::property::queue::in_order());
  auto* memory = sycl::malloc_device<int>(count, in_order);
  std::vector<int> numbers(count), found(count + 1, -1);
  std::iota(numbers.begin(), numbers.end(), 0);
  in_order.fill(memory, 7, count);
  in_order.copy(numbers.data(), memory, count);
  in_order.memset(memory + count - 2, 0, sizeof(int));
  in_order.copy(memory, found.data(), count).wait();
  numbers[count - 2] = 0;
  numbers.push_back(-1);
  EXPECT_TRUE(found == numbers);
  sycl::free(memory, in_order);
}

// Enough of them for a backend that changes its method after a few hundred.
TEST_P(usm_test, random_fills_give_what_the_host_would) {
  constexpr std::size_t size = 1 << 14;
  sycl::queue in_order(device, sycl::property::queue::in_order());
  auto* memory = sycl::malloc_device<std::uint8_t>(size, in_order);
  std::vector<std::uint8_t> want(size), found(size);
  in_order.memset(memory, 0, size);
  std::mt19937_64 random(1);
  const auto fill = [&]<typename T>(T value) {
    const std::size_t count = random() % 300, first = random() % (size / sizeof(T) - count);
    in_order.fill(reinterpret_cast<T*>(memory) + first, value, count);
    for (std::size_t i = first; i < first + count; ++i)
      std::memcpy(&want[i * sizeof(T)], &value, sizeof(T));
  };
  for (int round = 0; round < 100; ++round) {
    fill(static_cast<std::uint64_t>(random()));
    fill(static_cast<std::uint32_t>(random()));
    fill(static_cast<std::uint16_t>(random()));
    fill(static_cast<std::uint8_t>(random()));
  }
  in_order.copy(memory, found.data(), size).wait();
  EXPECT_EQ(found, want);
  sycl::free(memory, in_order);
}

SPOKE_TEST_ON_EVERY_DEVICE(device_test);
SPOKE_TEST_ON_EVERY_DEVICE(usm_test);

}  // namespace
