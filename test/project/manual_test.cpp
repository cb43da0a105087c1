// The manual's fragments of code, each with what it needs around it.
#include <string>
#include <vector>

#include "harness/devices.hpp"

namespace {

using manual = test::on_every_device;

TEST(manual_devices, a_filter_selects_a_device) {
  sycl::queue queue(sycl::ext::oneapi::filter_selector("opencl:gpu:1,cpu"));
  EXPECT_TRUE(queue.get_device().is_cpu() || queue.get_backend() == sycl::backend::opencl);
}

TEST(manual_devices, the_cpu_splits_in_halves) {
  const sycl::device cpu(sycl::ext::oneapi::filter_selector("native_cpu"));
  const std::size_t units = cpu.get_info<sycl::info::device::max_compute_units>();
  if (units < 2) GTEST_SKIP() << "there is one CPU";
  auto halves =
      cpu.create_sub_devices<sycl::info::partition_property::partition_equally>(units / 2);
  sycl::queue first(halves[0]), second(halves[1]);
  EXPECT_NE(first.get_device(), second.get_device());
}

TEST_P(manual, a_thumbnail_keeps_a_plain_colour) {
  const std::size_t width = 100, height = 80;
  const std::vector<std::uint32_t> large(width * height, 0xff804020);
  std::vector<std::uint32_t> small(64 * 64);
  const void* const pixels = large.data();
  void* const small_pixels = small.data();
  {
    sycl::sampled_image<2> photo(
        pixels, sycl::image_format::r8g8b8a8_unorm,
        {sycl::addressing_mode::clamp_to_edge, sycl::coordinate_normalization_mode::normalized,
         sycl::filtering_mode::linear},
        {width, height});
    sycl::unsampled_image<2> thumbnail(small_pixels, sycl::image_format::r8g8b8a8_unorm, {64, 64});

    queue.submit([&](sycl::handler& commands) {
      auto from = photo.get_access<sycl::float4>(commands);
      auto to = thumbnail.get_access<sycl::float4, sycl::access_mode::write>(commands);
      commands.parallel_for(sycl::range(64, 64), [=](sycl::id<2> at) {
        const sycl::int2 place(at[1], at[0]);
        to.write(place, from.read((place.convert<float>() + 0.5F) / 64));
      });
    });
  }
  EXPECT_EQ(small, std::vector<std::uint32_t>(64 * 64, large[0]));
}

TEST_P(manual, a_group_shares_its_variables) {
  int* const sums = shared<int>(3);
  const sycl::range<1> groups(3), size(256);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(groups, size, [=](sycl::group<1> group) {
      int tile[256];  // one for each group
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { tile[item.get_local_id(0)] = item.get_global_id(0); });
      sums[group[0]] = tile[0] + tile[255];  // runs once
    });
  });
  queue.wait_and_throw();
  EXPECT_EQ(sums[2], 512 + 767);
}

TEST_P(manual, a_reduction_gives_a_dot_product) {
  const std::size_t n = 100;
  const int *a = shared(n, 2), *b = shared(n, 3);
  int* const sum = shared<int>(1);
  queue.parallel_for(sycl::range<1>(n), sycl::reduction(sum, sycl::plus<>()),
                     [=](sycl::id<1> i, auto& total) { total += a[i] * b[i]; });
  queue.wait_and_throw();
  EXPECT_EQ(*sum, 600);
}

TEST_P(manual, a_stream_prints) {
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler& commands) {
    sycl::stream out(8192, 256, commands);
    commands.parallel_for(4, [=](sycl::id<1> i) {
      out << i << " is " << sycl::setw(6) << 1.0F / (i[0] + 1) << sycl::endl;
    });
  });
  queue.wait_and_throw();
  EXPECT_NE(testing::internal::GetCapturedStdout().find("{3} is   0.25\n"), std::string::npos);
}

SPOKE_TEST_ON_EVERY_DEVICE(manual);

}  // namespace
