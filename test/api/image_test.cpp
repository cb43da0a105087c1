#include <random>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using sycl::access_mode;
using sycl::addressing_mode;
using sycl::filtering_mode;
using sycl::float4;
using sycl::image_format;
using sycl::int4;
using sycl::uint4;
using bytes = std::vector<std::uint8_t>;

template <typename T>
std::array<T, 4> channels(const sycl::vec<T, 4>& pixel) {
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

template <typename T>
bytes bytes_of(std::array<T, 4> values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return {first, first + sizeof(values)};
}

class image_test : public test::on_every_device {
 protected:
  // Writes a pixel in one kernel, and reads it in another.
  template <typename Pixel>
  void expect_stored(image_format format, Pixel written, const bytes& stored, Pixel read) {
    SCOPED_TRACE(static_cast<int>(format));
    bytes memory(stored.size());
    sycl::buffer<Pixel> result(1);
    {
      sycl::unsampled_image<1> image(memory.data(), format, 1);
      queue.submit([&](sycl::handler& commands) {
        const auto pixels = image.get_access<Pixel, access_mode::write>(commands);
        commands.single_task([=] { pixels.write(0, written); });
      });
      queue.submit([&](sycl::handler& commands) {
        const auto pixels = image.get_access<const Pixel>(commands);
        const sycl::accessor out(result, commands);
        commands.single_task([=] { out[0] = pixels.read(0); });
      });
    }
    EXPECT_EQ(memory, stored);
    for (int i = 0; i < 4; ++i) EXPECT_FLOAT_EQ(test::contents(result)[0][i], read[i]);
  }
};

TEST_P(image_test, each_format_rounds_and_saturates_what_it_stores) {
  using enum image_format;
  ASSERT_TRUE(device.has(sycl::aspect::image));
  const float4 real(0.2F, -1.0F, 7.0F, NAN);
  const float4 clamped(0.2F, 0.0F, 1.0F, 0.0F);
  expect_stored(r8g8b8a8_unorm, real, {51, 0, 255, 0}, clamped);
  expect_stored(b8g8r8a8_unorm, real, {255, 0, 51, 0}, clamped);
  expect_stored(r16g16b16a16_unorm, real, bytes_of<std::uint16_t>({13107, 0, 65535, 0}), clamped);
  expect_stored(r16b16g16a16_sfloat, float4(1.0F, -0x1p-24F, 2049.0F, 65504.0F),
                bytes_of<std::uint16_t>({0x3c00, 0x8001, 0x6800, 0x7bff}),
                float4(1.0F, -0x1p-24F, 2048.0F, 65504.0F));
  const float4 wide(0.1F, -2.0F, 1e30F, 3.0F);
  expect_stored(r32g32b32a32_sfloat, wide, bytes_of(channels(wide)), wide);

  const int4 whole(-5, 300, -70000, 70000);
  expect_stored(r8g8b8a8_sint, whole, {251, 127, 128, 127}, int4(-5, 127, -128, 127));
  expect_stored(r16g16b16a16_sint, whole, bytes_of<std::int16_t>({-5, 300, -32768, 32767}),
                int4(-5, 300, -32768, 32767));
  expect_stored(r32b32g32a32_sint, whole, bytes_of(channels(whole)), whole);
  const uint4 natural(5U, 300U, 70000U, UINT_MAX);
  expect_stored(r8g8b8a8_uint, natural, {5, 255, 255, 255}, uint4(5U, 255U, 255U, 255U));
  expect_stored(r16g16b16a16_uint, natural, bytes_of<std::uint16_t>({5, 300, 65535, 65535}),
                uint4(5U, 300U, 65535U, 65535U));
  expect_stored(r32b32g32a32_uint, natural, bytes_of(channels(natural)), natural);
}

TEST(image, half_channels_convert_as_sycl_half_does) {
  std::uint16_t stored[4];
  sycl::unsampled_image<1> image(stored, image_format::r16b16g16a16_sfloat, 1,
                                 sycl::property::image::use_host_ptr());
  const auto pixels = image.get_host_access<float4>();
  std::mt19937 random(1);
  for (int i = 0; i < 200000; ++i) {
    // Few bits are set, so that many values lie halfway between two halves.
    const float value = std::ldexp(static_cast<float>(random() % 8192) - 4096, i % 48 - 40);
    pixels.write(0, float4(value));
    ASSERT_EQ(stored[0], sycl::bit_cast<std::uint16_t>(sycl::half(value))) << value;
    ASSERT_EQ(pixels.read(0)[3], static_cast<float>(sycl::half(value))) << value;
  }
  EXPECT_EQ(image.get_host_access<const sycl::half4>().read(0)[0], pixels.read(0)[0]);
}

TEST_P(image_test, pitches_place_the_pixels_and_the_padding_is_kept) {
  constexpr int row = 20, slice = 72;
  bytes memory(slice + 2 * row + 16, 99);
  bytes want = memory;
  for (int z = 0; z < 2; ++z)
    for (int y = 0; y < 3; ++y)
      for (int x = 0; x < 4; ++x)
        std::ranges::copy(std::array{x, y, z, 1}, &want[z * slice + y * row + x * 4]);
  {
    sycl::unsampled_image<3> image(memory.data(), image_format::r8g8b8a8_sint, {4, 3, 2},
                                   {row, slice});
    EXPECT_EQ(image.get_pitch(), sycl::range(row, slice));
    EXPECT_EQ(image.byte_size(), 2U * slice);
    queue.submit([&](sycl::handler& commands) {
      const auto pixels = image.get_access<int4, access_mode::write>(commands, sycl::no_init);
      EXPECT_TRUE(pixels.has_property<sycl::property::no_init>());
      EXPECT_EQ(pixels.size(), 24U);
      commands.parallel_for(sycl::range(6, 5, 4), [=](sycl::id<3> at) {  // past each edge
        const int4 place(static_cast<int>(at[0]) - 1, static_cast<int>(at[1]) - 1,
                         static_cast<int>(at[2]) - 1, 1);
        pixels.write(place, place);
      });
    });
  }
  EXPECT_EQ(memory, want);
}

// Treats the image as an endless tiling, which is not how the sampler computes.
float sample_tiling(const std::vector<float4>& pixels, const std::array<int, 3>& extent,
                    sycl::image_sampler sampler, const float4& at) {
  const auto pixel = [&](std::array<int, 3> index) {
    for (int axis = 0; axis < 3; ++axis) {
      const int size = extent[axis];
      int& i = index[axis];
      const int in_pair = (i % (2 * size) + 2 * size) % (2 * size);
      if (sampler.addressing == addressing_mode::repeat)
        i = in_pair % size;
      else if (sampler.addressing == addressing_mode::mirrored_repeat)
        i = std::min(in_pair, 2 * size - 1 - in_pair);
      else if (sampler.addressing == addressing_mode::clamp && (i < 0 || i >= size))
        return 0.0F;
      i = std::clamp(i, 0, size - 1);
    }
    return pixels[(index[2] * extent[1] + index[1]) * extent[0] + index[0]][1];
  };
  const bool normalized = sampler.coordinate == sycl::coordinate_normalization_mode::normalized;
  const bool linear = sampler.filtering == filtering_mode::linear;
  float sum = 0;
  for (int corner = 0; corner < (linear ? 8 : 1); ++corner) {
    std::array<int, 3> index{};
    float weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const float position = at[axis] * (normalized ? extent[axis] : 1) - (linear ? 0.5F : 0);
      index[axis] = static_cast<int>(std::floor(position)) + (corner >> axis & 1);
      if (linear) weight *= 1 - std::abs(position - index[axis]);
    }
    sum += weight * pixel(index);
  }
  return sum;
}

TEST_P(image_test, every_sampler_agrees_with_a_tiling_of_the_image) {
  constexpr std::array extent{5, 3, 2};
  std::mt19937 random(2);
  std::vector<float4> pixels(30);
  for (float4& pixel : pixels) pixel = float4(0.0F, static_cast<float>(random() % 100), 0.0F, 0.0F);
  // Odd multiples of 1/64 are never on the edge of a pixel.
  const auto coordinate = [&] { return (static_cast<float>(random() % 512) * 2 - 511) / 64; };
  std::vector<float4> places(500);
  for (float4& at : places) at = float4(coordinate(), coordinate() / 2, coordinate() / 4, 0.0F);
  sycl::buffer<float4> coordinates(places.begin(), places.end());

  for (int choice = 0; choice < 20; ++choice) {
    const sycl::image_sampler sampler{static_cast<addressing_mode>(choice / 4),
                                      static_cast<sycl::coordinate_normalization_mode>(choice & 1),
                                      static_cast<filtering_mode>(choice >> 1 & 1)};
    sycl::sampled_image<3> image(pixels.data(), image_format::r32g32b32a32_sfloat, sampler,
                                 {extent[0], extent[1], extent[2]});
    sycl::buffer<float> samples(places.size());
    queue.submit([&](sycl::handler& commands) {
      const auto source = image.get_access<float4>(commands);
      const sycl::accessor at(coordinates, commands, sycl::read_only);
      const sycl::accessor out(samples, commands);
      commands.parallel_for(places.size(), [=](std::size_t i) { out[i] = source.read(at[i])[1]; });
    });
    const std::vector<float> found = test::contents(samples);
    const auto on_host = image.get_host_access<float4>();
    for (std::size_t i = 0; i < places.size(); ++i) {
      const float want = sample_tiling(pixels, extent, sampler, places[i]);
      ASSERT_NEAR(found[i], want, 1e-3) << "sampler " << choice << ", place " << i;
      ASSERT_NEAR(on_host.read(places[i])[1], want, 1e-3) << "sampler " << choice;
    }
  }
}

TEST_P(image_test, a_host_task_samples_shared_data_and_writes_an_image) {
  std::shared_ptr<const void> data(new std::uint8_t[8]{0, 0, 0, 0, 10, 20, 30, 255},
                                   std::default_delete<std::uint8_t[]>());
  sycl::sampled_image<2> source(
      data, image_format::r8g8b8a8_uint,
      {addressing_mode::clamp, sycl::coordinate_normalization_mode::unnormalized,
       filtering_mode::nearest},
      {1, 2});
  data.reset();
  sycl::unsampled_image<2> target(image_format::r32b32g32a32_uint, {3, 2});
  queue.submit([&](sycl::handler& commands) {
    constexpr auto task = sycl::image_target::host_task;
    const sycl::sampled_image_accessor<const uint4, 2, task> from =
        source.get_access<uint4, task>(commands);
    const auto to = target.get_access<uint4, access_mode::write, task>(commands);
    commands.host_task([=] {
      to.write(sycl::int2(2, 1), from.read(sycl::float2(0.5F, 1.5F)));
      to.write(sycl::int2(0, 0), from.read(sycl::float2(NAN, 1e30F)));
    });
  });
  const sycl::host_unsampled_image_accessor<const uint4, 2> result =
      target.get_host_access<uint4, access_mode::read>();
  EXPECT_EQ(channels(result.read(sycl::int2(2, 1))), (std::array{10U, 20U, 30U, 255U}));
  EXPECT_EQ(channels(result.read(sycl::int2(0, 0))), (std::array{0U, 0U, 0U, 0U}));
}

TEST(image, final_data_goes_where_it_is_asked_to) {
  const auto finish = [](auto destination, bool write_back = true) {
    std::array<int, 4> own{};
    sycl::unsampled_image<1> image(own.data(), image_format::r32b32g32a32_sint, 1);
    image.set_final_data(destination);
    image.set_write_back(write_back);
    image.get_host_access<int4>().write(0, int4(1, 2, 3, 4));
    image = {image_format::r8g8b8a8_sint, 1};
    EXPECT_EQ(own, (std::array{0, 0, 0, 0}));
  };
  const std::vector want{1, 2, 3, 4};
  std::vector<int> pointed(4), iterated(4), appended, spared(4);
  const std::shared_ptr<int[]> weak(new int[4]);
  finish(static_cast<void*>(pointed.data()));
  finish(iterated.begin());
  finish(std::back_inserter(appended));
  finish(std::weak_ptr<int[]>(weak));
  finish(std::weak_ptr<void>());
  finish(nullptr);
  finish(spared.data(), false);
  for (const auto& each : {pointed, iterated, appended, std::vector(&weak[0], &weak[0] + 4)})
    EXPECT_EQ(each, want);
  EXPECT_EQ(spared, std::vector<int>(4));
}

struct counting_allocator : std::allocator<std::byte> {
  template <typename>
  struct rebind {
    using other = counting_allocator;
  };
  std::byte* allocate(std::size_t count) { return allocator::allocate(*total += count); }

  std::size_t* total;
};

TEST(image, keeps_its_allocator_and_properties) {
  namespace property = sycl::property::image;
  std::size_t allocated = 0;
  std::mutex mutex;
  const sycl::unsampled_image<2, counting_allocator> image(
      image_format::r16g16b16a16_uint, {3, 2}, {{}, &allocated}, property::use_mutex(mutex));
  EXPECT_EQ(allocated, 48U);
  EXPECT_EQ(image.get_allocator().total, &allocated);
  EXPECT_EQ(image.get_pitch(), sycl::range(24));
  EXPECT_EQ(image.get_property<property::use_mutex>().get_mutex_ptr(), &mutex);
  EXPECT_FALSE(image.has_property<property::use_host_ptr>());
}

TEST_P(image_test, misuse_is_refused) {
  using image = sycl::unsampled_image<2>;
  using sycl::errc;
  constexpr auto format = image_format::r8g8b8a8_unorm;
  EXPECT_TRUE(
      test::throws(errc::invalid, {"0 pixels in dimension 1"}, [] { image(format, {4, 0}); }));
  for (const std::size_t pitch : {12, 18})
    EXPECT_TRUE(test::throws(errc::invalid, {"row pitch", "at least 16", "multiple of 4"},
                             [&] { image(format, {4, 4}, sycl::range(pitch)); }));
  EXPECT_TRUE(test::throws(errc::memory_allocation, {"larger than"},
                           [] { sycl::unsampled_image<3>(format, {1 << 30, 1 << 30, 1 << 30}); }));
  image bound(format, {1, 1}, sycl::property::image::context_bound(sycl::context(device)));
  EXPECT_TRUE(test::throws(errc::invalid, {"no_init"},
                           [&] { bound.get_host_access<const float4>(sycl::no_init); }));
  for (const sycl::device& other : test::devices()) {
    if (other == device) continue;
    EXPECT_TRUE(test::throws(errc::invalid, {"context_bound"}, [&] {
      sycl::queue(other).submit(
          [&](sycl::handler& commands) { bound.get_access<float4, access_mode::write>(commands); });
    }));
  }
}

SPOKE_TEST_ON_EVERY_DEVICE(image_test);

}  // namespace
