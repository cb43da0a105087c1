// DPC++'s extensions inside kernels.
#include <random>

#include <sycl/ext/oneapi/experimental/user_defined_reductions.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

namespace oneapi = sycl::ext::oneapi;
namespace ex = oneapi::experimental;
using item = sycl::nd_item<1>;

using kernels = test::on_every_device;

// Keeps a value for each work-item between calls, as a __shared__ array of CUDA's would.
int swap_with_kept(int value) {
  const auto group = oneapi::this_work_item::get_work_group<1>();
  auto& kept = *oneapi::group_local_memory_for_overwrite<int[32]>(group);
  return std::exchange(kept[group.get_local_id(0)], value);
}

struct pair {
  int first, second;
};

ex::work_group_static<int[32]> tile;

TEST_P(kernels, each_declaration_has_local_memory_of_its_own) {
  int* out = shared<int>(96);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> given(32, commands);
        commands.parallel_for(
            sycl::nd_range<1>(96, 32),
            ex::properties(ex::work_group_scratch_size(32 * sizeof(int))), [=](item self) {
              const auto group = self.get_group();
              const int own = static_cast<int>(self.get_local_id(0)), other = 31 - own;
              const int id = static_cast<int>(ex::this_nd_item<1>().get_global_id(0));
              auto& zeros = *oneapi::group_local_memory<int[2][25]>(group);
              auto& a = *oneapi::group_local_memory_for_overwrite<int[32]>(group);
              auto& b = *oneapi::group_local_memory_for_overwrite<int[32]>(group);
              const pair made = *oneapi::group_local_memory<pair>(group, 3, 4);
              auto* scratch = static_cast<int*>(ex::get_work_group_scratch_memory());
              ex::work_group_static<int> single;
              if (group.leader()) single = id;
              a[own] = id, b[own] = 2 * id, tile[own] = 4 * id;
              scratch[own] = 8 * id, given[own] = 16 * id;
              swap_with_kept(-id);
              sycl::group_barrier(group);
              out[id] = a[other] + b[other] + tile[other] + scratch[other] + given[other] +
                        zeros[1][own % 25] + made.first * made.second + swap_with_kept(0) + single;
            });
      })
      .wait();
  for (int id = 0; id < 96; ++id) ASSERT_EQ(out[id], 31 * (id ^ 31) + 12 - id + id / 32 * 32) << id;
}

TEST_P(kernels, groups_keep_their_variables_apart_without_a_barrier) {
  int* out = shared<int>(256, 3);
  queue
      .parallel_for(sycl::nd_range<1>(256, 2),
                    [=](item self) {
                      auto& slots =
                          *oneapi::group_local_memory_for_overwrite<int[2][4]>(self.get_group());
                      const int id = static_cast<int>(self.get_global_id(0));
                      for (int i = 0; i < 4; ++i) slots[id % 2][i] = id * i;
                      out[id] = slots[id % 2][out[id]];
                    })
      .wait();
  for (int id = 0; id < 256; ++id) ASSERT_EQ(out[id], 3 * id);
}

TEST_P(kernels, restricted_pointers_still_see_writes_across_a_barrier) {
  int* in = shared<int>(64);
  int* between = shared<int>(64);
  int* out = shared<int>(64);
  std::iota(in, in + 64, 0);
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [=](item self) [[intel::kernel_args_restrict]] {
                      const std::size_t id = self.get_global_id(0);
                      out[id] = between[63 - id];
                      sycl::group_barrier(self.get_group());
                      for (std::size_t i = 0; i <= id; ++i) between[id] += in[i];
                      sycl::group_barrier(self.get_group());
                      out[id] += between[63 - id];
                    })
      .wait();
  for (int id = 0; id < 64; ++id) ASSERT_EQ(out[63 - id], id * (id + 1) / 2);
}

TEST_P(kernels, a_ballot_gives_a_mask_of_the_sub_group) {
  struct found {
    std::uint64_t bits, inverse;
    unsigned size, members, count, low, high, shuffled, loaded;
  };
  found* out = shared<found>(70);
  unsigned* numbers = shared<unsigned>(64);
  std::iota(numbers, numbers + 64, 100U);
  queue
      .parallel_for(sycl::nd_range<1>(70, 70),
                    [=](item self) [[intel::kernel_args_restrict]] {
                      const oneapi::sub_group part = oneapi::this_work_item::get_sub_group();
                      const unsigned lane = part.get_local_linear_id();
                      const auto mask = oneapi::group_ballot(part, lane % 3 != 1);
                      found& own = out[self.get_global_id(0)];
                      mask.extract_bits(own.bits);
                      (~mask).extract_bits(own.inverse);
                      own.size = mask.size(), own.members = part.get_local_linear_range();
                      own.count = mask.count();
                      own.low = (mask >> 1).find_low(), own.high = mask.find_high();
                      own.shuffled = part.shuffle_xor(lane, own.members > 1 ? 1 : 0);
                      own.loaded = part.load(numbers);
                    })
      .wait();
  for (unsigned id = 0; id < 70; ++id) {
    const found& own = out[id];
    const std::uint64_t want = 0xdb6db6db6db6db6dU & ~std::uint64_t{0} >> (64 - own.members);
    ASSERT_EQ(own.bits, want);
    ASSERT_EQ(own.inverse, ~want & ~std::uint64_t{0} >> (64 - own.size));
    ASSERT_EQ(own.count, std::popcount(want));
    ASSERT_EQ(own.low, own.members > 2 ? 1 : own.size);
    ASSERT_EQ(own.high, std::bit_width(want) - 1);
    ASSERT_EQ(own.shuffled, (id ^ 1U) % own.size);
    ASSERT_EQ(own.loaded, 100 + id % own.size);
  }
}

TEST(sub_group_mask, agrees_with_a_bitset) {
  std::mt19937_64 random(5);
  oneapi::sub_group_mask mask;
  std::bitset<64> want;
  for (int round = 0; round < 2000; ++round) {
    const std::size_t place = random() % 64;
    const std::uint64_t bits = random();
    switch (random() % 6) {
      case 0:
        mask[place].flip(), want.flip(place);
        break;
      case 1:
        mask <<= place / 8, want <<= place / 8;
        break;
      case 2:
        mask ^= bits, want ^= bits;
        break;
      case 3:
        mask.insert_bits(sycl::marray<std::int8_t, 2>(bits, bits >> 8U), place);
        for (std::size_t i = 0; i < 16 && place + i < 64; ++i) want[place + i] = bits >> i & 1U;
        break;
      case 4:
        mask.reset_low(), want &= want.to_ullong() - 1;
        break;
      default:
        mask.set(place, bits & 1U), want.set(place, bits & 1U);
    }
    sycl::marray<std::uint32_t, 2> halves;
    mask.extract_bits(halves, place);
    ASSERT_EQ(std::uint64_t{halves[1]} << 32U | halves[0], (want >> place).to_ullong());
    ASSERT_EQ(mask, want.to_ullong());
  }
}

struct group_results {
  long sum, scan, first;
  unsigned id, members;
  bool any;
};

template <typename Group>
group_results results_in(Group group, long x) {
  sycl::group_barrier(group);
  return {sycl::reduce_over_group(group, x, oneapi::plus<>()),
          sycl::exclusive_scan_over_group(group, x, sycl::plus<>()),
          sycl::group_broadcast(group, x),
          group.get_local_linear_id(),
          group.get_local_linear_range(),
          sycl::any_of_group(group, x % 7 == 0)};
}

TEST_P(kernels, parts_of_a_sub_group_work_apart) {
  constexpr int count = 64;
  long* in = shared<long>(count);
  unsigned* width = shared<unsigned>(1);
  group_results* out = shared<group_results>(2 * count);
  std::mt19937_64 random(7);
  std::generate_n(in, count, [&] { return static_cast<long>(random() >> 20U); });
  queue
      .parallel_for(sycl::nd_range<1>(count, count),
                    [=](item self) {
                      const sycl::sub_group whole = self.get_sub_group();
                      const std::size_t i = self.get_global_id(0);
                      if (i == 0) *width = whole.get_local_linear_range();
                      const auto side = ex::get_ballot_group(whole, in[i] % 3 == 0);
                      if (in[i] % 3 != 0) out[i] = results_in(side, in[i]);
                      if (whole.get_max_local_range()[0] < 4) return;
                      const auto four = ex::get_fixed_size_group<4>(whole);
                      if (i / 4 % 3 != 0) out[count + i] = results_in(four, in[i]);
                    })
      .wait();
  const auto check = [&](int i, const group_results& found, auto is_member) {
    group_results want{};
    for (int j = 0; j < count; ++j) {
      if (!is_member(j)) continue;
      if (want.members++ == 0) want.first = in[j];
      if (j < i) want.scan += in[j], ++want.id;
      want.sum += in[j], want.any |= in[j] % 7 == 0;
    }
    const auto fields = [](const group_results& r) {
      return std::tuple(r.sum, r.scan, r.first, r.id, r.members, r.any);
    };
    EXPECT_EQ(fields(found), fields(want)) << i;
  };
  for (int i = 0; i < count; ++i) {
    if (in[i] % 3 != 0)
      check(i, out[i], [&](int j) { return j / *width == i / *width && in[j] % 3 != 0; });
    if (*width >= 4 && i / 4 % 3 != 0)
      check(i, out[count + i], [&](int j) { return j / 4 == i / 4; });
  }
}

TEST_P(kernels, groups_sort_stably_and_move_blocks) {
  constexpr int members = 21, count = 3 * members;
  using by_radix =
      ex::radix_sorters::group_key_value_sorter<float, int, ex::sorting_order::descending, 3>;
  float* keys = shared<float>(count);
  int* order = shared<int>(count);
  float* singles = shared<float>(members + 1);
  auto* room =
      shared<std::byte>(by_radix::memory_required(sycl::memory_scope::work_group, members) + 1);
  std::mt19937 random(9);
  std::generate_n(keys, count, [&] { return static_cast<float>(random() % 20) - 9.5F; });
  std::iota(order, order + count, 0);
  std::vector<float> want_keys(keys, keys + count), want_singles(keys, keys + members);
  std::vector<int> want_order(order, order + count);
  std::ranges::sort(want_order, {}, [&](int i) { return std::pair(-keys[i], i); });
  std::ranges::sort(want_singles);
  want_singles.push_back(want_singles.back());
  std::sort(want_keys.begin(), want_keys.end() - 2);
  queue
      .parallel_for(
          sycl::nd_range<1>(members, members),
          [=](item self) {
            const auto group = self.get_group();
            const sycl::span<std::byte> scratch(
                room + 1, by_radix::memory_required(group.fence_scope, members));
            float own_keys[3];
            sycl::int3 own_order;
            ex::group_load(group, keys, sycl::span<float, 3>(own_keys));
            ex::group_load(group, order, own_order);
            ex::sort_key_value_over_group(
                group, sycl::span<float, 3>(own_keys), sycl::span<int, 3>(&own_order[0], 3),
                by_radix(scratch),
                ex::properties(
                    ex::output_data_placement<ex::group_algorithm_data_placement::striped>));
            ex::group_store(group, own_order, order, ex::properties(ex::data_placement_striped));

            const ex::group_with_scratchpad helper(group, scratch);
            const float key = keys[self.get_local_id(0)];
            ex::group_store(group, ex::sort_over_group(helper, key), singles);
            const float largest = ex::reduce_over_group(helper, key, sycl::maximum<>());
            if (group.leader()) singles[members] = largest;
            ex::joint_sort(helper, keys, keys + count - 2);
          })
      .wait();
  EXPECT_EQ(std::vector(order, order + count), want_order);
  EXPECT_EQ(std::vector(singles, singles + members + 1), want_singles);
  EXPECT_EQ(std::vector(keys, keys + count), want_keys);
}

struct with_own_properties {
  void operator()(item) const {}
  auto get(ex::properties_tag) const {
    return ex::properties(ex::work_group_size<8>, ex::work_group_size_hint<8>);
  }
};

TEST_P(kernels, properties_are_attributes) {
  const sycl::nd_range<1> space(32, 4);
  EXPECT_TRUE(test::throws(sycl::errc::nd_range, {"8"},
                           [&] { queue.parallel_for(space, with_own_properties()); }));
  queue.parallel_for(sycl::nd_range<1>(32, 8), with_own_properties());
  EXPECT_TRUE(test::throws(sycl::errc::kernel_not_supported, {"3"}, [&] {
    queue.parallel_for(space, ex::properties(ex::work_group_size<4>, ex::sub_group_size<3>),
                       [](item) {});
  }));
  int* out = shared<int>(1);
  queue.single_task(ex::properties(ex::device_has<>), [=] { *out = 1; }).wait();
  EXPECT_EQ(*out, 1);
}

TEST_P(kernels, print_and_use_the_c_librarys_text_functions) {
  char* text = shared<char>(32, 'x');
  int* found = shared<int>(3);
  std::memcpy(text + 16, "a1 B", 5);
  testing::internal::CaptureStdout();
  queue
      .single_task([=] {
        // NOLINTBEGIN(bugprone-unsafe-functions)
        std::strcat(std::strcpy(text, text + 16), text + 19);
        // NOLINTEND(bugprone-unsafe-functions)
        for (char* each = text; *each != 0; ++each)
          *each = std::isalpha(*each) ? std::toupper(*each) : std::isspace(*each) ? '_' : *each;
        found[0] = std::strchr(text, 'B') - text;
        found[1] = std::strrchr(text, 'B') - text;
        found[2] = std::strstr(text, "_BB") - text;
        const char format[] = "%d %.1f %.2f\n";
        ex::printf(format, found[0], 1.5F, oneapi::bfloat16(0.25F));
        std::puts("end");
      })
      .wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "3 1.5 0.25\nend\n");
  EXPECT_STREQ(text, "A1_BB");
  EXPECT_EQ(std::vector(found, found + 3), (std::vector{3, 4, 2}));
}

SPOKE_TEST_ON_EVERY_DEVICE(kernels);

}  // namespace
