// Partitioning a device, on every backend that can.
#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

namespace info = sycl::info::device;
using sycl::errc;
using sycl::info::partition_affinity_domain;
using enum sycl::info::partition_property;

struct add_one {
  int* numbers;
  void operator()(sycl::id<1> i) const { ++numbers[i]; }
};

class sub_device_test : public test::on_every_device {
 protected:
  // If not, `attempt` must be refused.
  bool offers(sycl::info::partition_property how, const std::function<void()>& attempt) const {
    if (std::ranges::count(device.get_info<info::partition_properties>(), how) == 1) return true;
    EXPECT_TRUE(test::throws(errc::feature_not_supported, {"partition_properties"}, attempt));
    return false;
  }

  // Each adds 1 to the same memory, after the one before.
  static void run_on_each(const sycl::context& context, const std::vector<sycl::device>& parts) {
    constexpr std::size_t count = 1000;
    sycl::queue first(context, parts.front());
    int* numbers = sycl::malloc_host<int>(count, context);
    sycl::event last = first.fill(numbers, 0, count);
    for (const sycl::device& part : parts)
      last = sycl::queue(context, part).parallel_for(count, last, add_one{numbers});
    last.wait();
    EXPECT_EQ(std::count(numbers, numbers + count, static_cast<int>(parts.size())), count);
    sycl::free(numbers, context);
  }

  const std::size_t units = device.get_info<info::max_compute_units>();
};

TEST_P(sub_device_test, equal_parts_know_their_parent_and_work_in_its_context_or_their_own) {
  const auto split = [&](std::size_t each) {
    return device.create_sub_devices<partition_equally>(each);
  };
  EXPECT_EQ(device.get_info<info::partition_type_property>(), no_partition);
  if (!offers(partition_equally, [&] { split(1); })) return;
  const std::vector<sycl::device> parts = split(units / 2);
  ASSERT_EQ(parts.size(), units / (units / 2));
  EXPECT_NE(parts[0], parts[1]);
  EXPECT_EQ(parts, split(units / 2));
  EXPECT_EQ(parts[1].get_info<info::parent_device>(), device);
  EXPECT_EQ(parts[1].get_info<info::max_compute_units>(), units / 2);
  EXPECT_EQ(parts[1].get_info<info::partition_type_property>(), partition_equally);
  EXPECT_EQ(std::ranges::count(device.get_platform().get_devices(), parts[1]), 0);
  EXPECT_EQ(sycl::queue(parts[1]).get_context(), queue.get_context());

  run_on_each(queue.get_context(), parts);
  run_on_each(sycl::context(parts), parts);
  run_on_each(sycl::context(split(units)), split(units));
  EXPECT_TRUE(test::throws(errc::invalid, {"context's devices"},
                           [&] { sycl::queue(sycl::context(parts[0]), parts[1]); }));
  for (const std::size_t each : {std::size_t{0}, units + 1, SIZE_MAX})
    EXPECT_TRUE(test::throws(errc::invalid, {"between 1 and"}, [&] { split(each); }));
}

TEST_P(sub_device_test, counted_parts_skip_zeros_and_fit_the_device) {
  const auto split = [&](const std::vector<std::size_t>& counts) {
    return device.create_sub_devices<partition_by_counts>(counts);
  };
  if (!offers(partition_by_counts, [&] { split({1}); })) return;
  const std::vector<sycl::device> parts = split({units - 1, 0, 1});
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].get_info<info::max_compute_units>(), units - 1);
  EXPECT_EQ(parts[1].get_info<info::max_compute_units>(), 1U);
  EXPECT_TRUE(parts[1].get_info<info::partition_properties>().empty());
  EXPECT_TRUE(split({0}).empty());
  EXPECT_TRUE(test::throws(errc::invalid, {"add up"}, [&] { split({units, 1}); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"add up"}, [&] { split({2, SIZE_MAX}); }));
}

TEST_P(sub_device_test, the_next_partitionable_domain_is_the_widest) {
  const auto split = [&](partition_affinity_domain domain) {
    return device.create_sub_devices<partition_by_affinity_domain>(domain);
  };
  EXPECT_TRUE(test::throws(errc::feature_not_supported, {},
                           [&] { split(partition_affinity_domain::not_applicable); }));
  if (!offers(partition_by_affinity_domain,
              [&] { split(partition_affinity_domain::next_partitionable); }))
    return;
  const std::vector<sycl::device> parts = split(partition_affinity_domain::next_partitionable);
  ASSERT_GE(parts.size(), 2U);
  EXPECT_EQ(parts[0].get_info<info::partition_type_affinity_domain>(),
            device.get_info<info::partition_affinity_domains>().front());
  run_on_each(sycl::context(parts), parts);
}

SPOKE_TEST_ON_EVERY_DEVICE(sub_device_test);

}  // namespace
