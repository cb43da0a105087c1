// Kernel ids, bundles, specialisation constants, optional features and SYCL_EXTERNAL.
#include <array>
#include <numeric>
#include <optional>
#include <random>

#include "api/external_functions.hpp"
#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using sycl::bundle_state;
using sycl::errc;
using test::throws;
using executable = sycl::kernel_bundle<bundle_state::executable>;
namespace specific = sycl::info::kernel_device_specific;

struct weights {
  constexpr weights(char first, double second) : small(first), large(second) {}
  char small;
  double large;
  std::array<short, 3> table{1, 2, 3};
};

constexpr sycl::specialization_id<int> factor(3);
constexpr sycl::specialization_id<int> unused(3);
constexpr sycl::specialization_id<weights> composite('a', 0.5);

struct store_factor {
  int* out;
  void operator()(sycl::kernel_handler constants) const {
    *out = constants.get_specialization_constant<factor>();
  }
};

struct store_negated_factor {
  int* out;
  void operator()(sycl::kernel_handler constants) const {
    *out = -constants.get_specialization_constant<factor>();
  }
};

struct shaped {
  [[sycl::reqd_work_group_size(2, 4), sycl::device_has(sycl::aspect::online_compiler)]] void
  operator()(sycl::nd_item<2>) const {}
};

class calls_custom;
class huge;

[[sycl::device_has(sycl::aspect::custom)]] void only_on_custom_devices() {}

class bundle_test : public test::on_every_device {
 protected:
  template <typename Name>
  executable built_with(int value) {
    auto input = sycl::get_kernel_bundle<Name, bundle_state::input>(context, {device});
    input.template set_specialization_constant<factor>(value);
    return sycl::link(sycl::compile(input));
  }

  template <typename Kernel>
  int run_from(const executable& bundle) {
    int* out = shared<int>(1);
    queue
        .submit([&](sycl::handler& commands) {
          commands.use_kernel_bundle(bundle);
          commands.single_task(Kernel{out});
        })
        .wait();
    return *out;
  }

  sycl::context context = queue.get_context();
};

TEST(kernel_id, is_one_for_each_name) {
  const sycl::kernel_id id = sycl::get_kernel_id<shaped>();
  EXPECT_EQ(std::ranges::count(sycl::get_kernel_ids(), id), 1);
  EXPECT_NE(id, sycl::get_kernel_id<store_factor>());
  EXPECT_TRUE(std::string_view(id.get_name()).ends_with("shaped"));
  EXPECT_TRUE(throws(errc::invalid, {"no kernel named", "weights"}, sycl::get_kernel_id<weights>));
}

TEST_P(bundle_test, a_constant_has_the_value_of_its_own_command_group) {
  std::mt19937 random(7);
  const int first = static_cast<int>(random() % 1000) + 4;
  const std::optional<int> values[] = {std::nullopt, first, -first, std::nullopt, first};
  int* out = shared<int>(std::size(values));
  for (std::size_t i = 0; i < std::size(values); ++i)
    queue.submit([&](sycl::handler& commands) {
      if (values[i]) commands.set_specialization_constant<factor>(*values[i]);
      commands.set_specialization_constant<unused>(99);
      EXPECT_EQ(commands.get_specialization_constant<factor>(), values[i].value_or(3));
      commands.single_task(store_factor{out + i});
    });
  queue.wait();
  for (std::size_t i = 0; i < std::size(values); ++i) EXPECT_EQ(out[i], values[i].value_or(3));
}

TEST_P(bundle_test, composite_constants_reach_every_kind_of_kernel) {
  require(sycl::aspect::fp64);
  double* out = shared<double>(7);
  const auto read = [](sycl::kernel_handler constants, std::size_t i) {
    const weights given = constants.get_specialization_constant<composite>();
    return given.small + given.large * given.table[i];
  };
  const auto submit = [&](auto launch) {
    queue.submit([&](sycl::handler& commands) {
      commands.set_specialization_constant<composite>({10, 0.25});
      launch(commands);
    });
  };
  submit([&](sycl::handler& commands) {
    commands.parallel_for(3, [=](auto i, sycl::kernel_handler h) { out[i] = read(h, i); });
  });
  submit([&](sycl::handler& commands) {
    commands.parallel_for(sycl::nd_range<1>(3, 3), [=](sycl::nd_item<1> i, sycl::kernel_handler h) {
      out[3 + i.get_global_id(0)] = read(h, i.get_global_id(0));
    });
  });
  submit([&](sycl::handler& commands) {
    commands.parallel_for(
        3, sycl::reduction(out + 6, sycl::plus<>()),
        [=](sycl::id<1> i, auto& sum, sycl::kernel_handler h) { sum += read(h, i); });
  });
  queue.wait();
  EXPECT_EQ(std::vector(out, out + 7), (std::vector{10.25, 10.5, 10.75, 10.25, 10.5, 10.75, 31.5}));
}

TEST_P(bundle_test, joined_bundles_keep_the_values_they_were_built_with) {
  const executable joined = sycl::join<bundle_state::executable>(
      {built_with<store_factor>(5), built_with<store_negated_factor>(8)});
  EXPECT_EQ(joined.end() - joined.begin(), 2);
  EXPECT_TRUE(joined.has_specialization_constant<factor>());
  EXPECT_FALSE(joined.has_specialization_constant<unused>());
  EXPECT_EQ(run_from<store_factor>(joined), 5);
  EXPECT_EQ(run_from<store_negated_factor>(joined), -8);
  EXPECT_EQ(built_with<store_factor>(5), built_with<store_factor>(5));
  EXPECT_NE(built_with<store_factor>(5), built_with<store_factor>(6));
}

TEST_P(bundle_test, misuse_is_refused) {
  const executable bundle = built_with<store_factor>(5);
  const sycl::context other(device);
  const auto submit = [&](auto describe) { return [=, this] { queue.submit(describe); }; };
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"store_negated_factor", "not in"},
                     [&] { run_from<store_negated_factor>(bundle); }));
  EXPECT_TRUE(throws(errc::invalid, {"both"}, submit([&](sycl::handler& commands) {
                       commands.use_kernel_bundle(bundle);
                       commands.set_specialization_constant<factor>(1);
                     })));
  EXPECT_TRUE(throws(errc::invalid, {"different contexts"}, submit([&](sycl::handler& commands) {
                       commands.use_kernel_bundle(
                           sycl::get_kernel_bundle<bundle_state::executable>(other));
                     })));
  EXPECT_TRUE(throws(errc::invalid, {"function object"}, submit([&](sycl::handler& commands) {
                       commands.parallel_for(4, bundle.get_kernel<store_factor>());
                     })));
  EXPECT_TRUE(throws(errc::invalid, {"does not contain"}, [&] { bundle.get_kernel<shaped>(); }));
  EXPECT_TRUE(throws(errc::invalid, {"at least one device"}, [&] {
    sycl::get_kernel_bundle<bundle_state::input>(context, std::vector<sycl::device>());
  }));
}

TEST_P(bundle_test, a_kernel_reports_its_attributes) {
  queue.parallel_for(sycl::nd_range<2>({2, 4}, {2, 4}), shaped());
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<bundle_state::executable>(context).get_kernel<shaped>();
  const std::string attributes = kernel.get_info<sycl::info::kernel::attributes>();
  EXPECT_NE(attributes.find("reqd_work_group_size(2,4)"), std::string::npos) << attributes;
  EXPECT_NE(attributes.find("device_has(online_compiler)"), std::string::npos) << attributes;
  EXPECT_EQ(kernel.get_info<specific::compile_work_group_size>(device), sycl::range(2, 4, 1));
  EXPECT_EQ(kernel.get_info<specific::work_group_size>(device), 8);

  const sycl::kernel free = built_with<store_factor>(5).get_kernel<store_factor>();
  EXPECT_LE(free.get_info<specific::work_group_size>(device),
            device.get_info<sycl::info::device::max_work_group_size>());
  EXPECT_EQ(free.get_info<specific::compile_sub_group_size>(device), 0);
  EXPECT_LT(free.get_info<specific::private_mem_size>(device), 4096);
}

TEST_P(bundle_test, a_kernel_needs_the_aspects_of_what_it_calls) {
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"aspect::custom", "device_has"},
                     [&] { queue.single_task<calls_custom>([] { only_on_custom_devices(); }); }));
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"aspect::accelerator"},
                     [&] { queue.single_task([] { test::only_on_accelerators(); }); }));
  EXPECT_TRUE(throws(errc::kernel_not_supported, {"Require a smaller size"}, [&] {
    queue.parallel_for<huge>(1, [](auto) [[sycl::reqd_work_group_size(SIZE_MAX)]] {});
  }));
  EXPECT_FALSE(sycl::is_compatible<calls_custom>(device));
  EXPECT_FALSE(sycl::get_kernel_bundle<bundle_state::input>(context).has_kernel<huge>());
}

TEST_P(bundle_test, kernels_call_functions_of_other_files) {
  int* out = shared<int>(16);
  queue
      .submit([&](sycl::handler& commands) {
        commands.set_specialization_constant<test::addend>(100);
        commands.parallel_for(sycl::nd_range<1>(16, 8), [=](auto item, sycl::kernel_handler h) {
          out[item.get_global_id(0)] = test::scaler(2).sum_of_group(item, h);
        });
      })
      .wait();
  EXPECT_EQ(out[0], 2 * (28 + 8) + 100);
  EXPECT_EQ(out[15], 2 * (92 + 8) + 100);
}

TEST_P(bundle_test, captures_may_exceed_the_parameter_limit) {
  constexpr std::size_t count = 40'000;
  ASSERT_GT(count * sizeof(int), device.get_info<sycl::info::device::max_parameter_size>());
  std::array<int, count> table{};
  sycl::buffer<int> sums(count);
  queue.submit([&](sycl::handler& commands) { commands.fill(sycl::accessor(sums, commands), 0); });
  for (const int start : {1, 1000}) {
    std::iota(table.begin(), table.end(), start);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor out(sums, commands);
      commands.parallel_for(count, [=](std::size_t i) { out[i] += table[i]; });
    });
  }
  const std::vector<int> got = test::contents(sums);
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(got[i], 1001 + 2 * i);
}

SPOKE_TEST_ON_EVERY_DEVICE(bundle_test);

}  // namespace

int test::successor(int value) { return value + 1; }
