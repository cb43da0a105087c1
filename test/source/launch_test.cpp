// One set of kernels, as OpenCL C and as SPIR-V: arguments, launches and queries.
#include <cstdint>
#include <numeric>
#include <random>

#include <sycl/ext/spoke/kernel_signature.hpp>

#include "harness/count_allocations.hpp"
#include "source/building.hpp"
#include "source/kernels.hpp"

namespace {

using sycl::errc;
using sycl::nd_range;
using sycl::range;
using test::language;
using test::throws;
namespace syclex = test::syclex;

class launch_test : public test::building {
 protected:
  test::executable bundle_in(language form) {
    return build(form,
                 std::string(form == language::opencl ? test::kernels_cl() : test::kernels_spv()));
  }

  // Each outlives its bundle.
  std::vector<sycl::kernel> both(const char* name) {
    return {bundle_in(language::opencl).ext_oneapi_get_kernel(name),
            bundle_in(language::spirv).ext_oneapi_get_kernel(name)};
  }

  template <typename T>
  T* counting(std::size_t count) {
    T* memory = shared<T>(count);
    std::iota(memory, memory + count, T{});
    return memory;
  }
};

TEST_P(launch_test, pointers_and_accessors_are_global_pointers) {
  constexpr int count = 1003, skipped = 5;
  const float* c = counting<float>(count);
  for (const sycl::kernel& triad : both("triad")) {
    std::vector<float> a(count + skipped, -1), b(count, 1);
    {
      sycl::buffer results(a), ones(b);
      queue.submit([&](sycl::handler& commands) {
        commands.parallel_for(range(count), triad);  // arguments may follow, in any order
        commands.set_arg(3, 7);
        commands.set_arg(2, c);
        commands.set_arg(0, sycl::accessor(results, commands, range(count), sycl::id(skipped)));
        commands.set_arg(1, sycl::accessor(ones, commands, sycl::read_only));
        commands.set_arg(3, 2.0F);
      });
    }
    for (int i = 0; i < count + skipped; ++i)
      ASSERT_EQ(a[i], i < skipped ? -1 : 1 + 2 * (i - skipped)) << i;
  }
}

TEST_P(launch_test, values_of_every_shape_arrive_whole) {
  struct record {
    char tag;
    std::int64_t count;
    std::int64_t* target;
    std::int16_t parts[3];
  };
  for (const sycl::kernel& values : both("values")) {
    auto* out = shared<std::int64_t>(3);
    const std::int64_t large = std::int64_t{1} << 40;
    submit([&](sycl::handler& commands) {
      commands.set_args(char{-3}, std::uint16_t{60000}, record{1, 20, out + 2, {0, 0, 300}},
                        sycl::float4(1, 2, 3, 4), syclex::raw_kernel_arg(&large, sizeof large),
                        syclex::raw_kernel_arg(static_cast<const void*>(&out), sizeof(void*)));
      commands.single_task(values);
    });
    EXPECT_EQ(std::vector(out, out + 3), (std::vector<std::int64_t>{large + 59997, 41, 321}));
  }
}

TEST_P(launch_test, local_memory_is_sized_by_the_host) {
  const int* values = counting<int>(64);
  for (const sycl::kernel& group_sums : both("group_sums")) {
    int* sums = shared<int>(2);
    submit([&](sycl::handler& commands) {
      commands.set_args(values, sums, sycl::local_accessor<int>(32, commands));
      commands.parallel_for(nd_range<1>(64, 32), group_sums);
    });
    EXPECT_EQ(std::vector(sums, sums + 2), (std::vector{496, 1520}));
  }
  for (const sycl::kernel& three_locals : both("three_locals")) {
    int* out = shared<int>(8);
    submit([&](sycl::handler& commands) {
      commands.set_args(out, syclex::work_group_memory<char[]>(9, commands),
                        syclex::work_group_memory<sycl::int4[8]>(commands));
      commands.parallel_for(nd_range<1>(8, 8), three_locals);
    });
    for (int i = 0; i < 8; ++i) EXPECT_EQ(out[i], 10101 * (7 - i));
  }
}

TEST_P(launch_test, a_required_group_size_is_used_and_enforced) {
  constexpr int n = 12;
  const int* a = counting<int>(std::size_t{n} * n);
  std::vector<int> expected(std::size_t{n} * n);
  for (int i = 0; i < n * n; ++i)
    for (int k = 0; k < n; ++k) expected[i] += a[i / n * n + k] * a[k * n + i % n];
  for (const sycl::kernel& product : both("product")) {
    int* c = shared<int>(2 * expected.size());
    run(product, nd_range<2>({n, n}, {4, 4}), a, a, c, n);
    run(product, range(n, n), a, a, c + expected.size(), n);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), c));
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), c + expected.size()));
    EXPECT_TRUE(throws(errc::nd_range, {"'product'", "4 x 4"},
                       [&] { run(product, nd_range<2>({n, n}, {2, 2}), a, a, c, n); }));
    EXPECT_EQ(product.get_info<sycl::info::kernel_device_specific::work_group_size>(device), 16U);
    EXPECT_EQ(product.get_info<sycl::info::kernel::attributes>(), "reqd_work_group_size(4,4,1)");
  }
}

TEST_P(launch_test, the_last_dimension_is_opencls_first) {
  for (const sycl::kernel& places : both("places")) {
    auto* out = shared<std::uint32_t>(24);
    run(places, range(2, 3, 4), out);
    for (int i = 0; i < 24; ++i)
      EXPECT_EQ(out[i], 3000000U + i / 12 * 10000 + i / 4 % 3 * 100 + i % 4);
    run(places, nd_range<2>({4, 6}, {2, 3}, {10, 20}), out);
    for (int i = 0; i < 24; ++i) EXPECT_EQ(out[i], 2000000U + (10 + i / 6) * 100 + 20 + i % 6);
  }
}

TEST_P(launch_test, a_range_of_any_size_is_split_into_whole_groups) {
  const sycl::kernel regroup = bundle_in(language::opencl).ext_oneapi_get_kernel("regroup");
  std::mt19937 random(6);  // NOLINT(bugprone-random-generator-seed): the same sizes each time
  for (const std::size_t size : {0UL, 257UL, 1 + random() % 3000, 1 + random() % 3000}) {
    auto* out = shared<std::uint32_t>(size);
    auto* count = shared<std::uint32_t>(1);
    run(regroup, range(size), out, count);
    EXPECT_EQ(*count, size);
    EXPECT_TRUE(std::equal(out, out + size, counting<std::uint32_t>(size)));
  }
}

TEST_P(launch_test, a_wrong_argument_names_its_kernel_and_parameter) {
  float* x = shared<float>(4, 1);
  const range one(1);
  for (const sycl::kernel& triad : both("triad")) {
    const auto refuses = [&](const char* what, const char* why, const auto&... arguments) {
      return throws(errc::kernel_argument, {"'triad'", what, why},
                    [&] { run(triad, one, arguments...); });
    };
    EXPECT_TRUE(refuses("parameter 3", "no argument", x, x, x));
    EXPECT_TRUE(refuses("4 parameters", "index 4", x, x, x, 1.0F, 1));
    EXPECT_TRUE(refuses("scale", "of 8 bytes", x, x, x, 1.0));
    EXPECT_TRUE(refuses("scale", "an integer", x, x, x, 1));
    EXPECT_TRUE(refuses("scale", "a pointer", x, x, x, x));
    EXPECT_TRUE(refuses("scale", "of 3 bytes", x, x, x, syclex::raw_kernel_arg(x, 3)));
    EXPECT_TRUE(refuses("parameter 1", "USM pointer", x, std::uint64_t{0}, x, 1.0F));
    run(triad, one, x + 1, x, x, 2.0F);
    EXPECT_EQ(x[1], 3);
  }
  for (const sycl::kernel& group_sums : both("group_sums")) {
    const auto launch = [&](auto space, std::size_t bytes) {
      submit([&](sycl::handler& commands) {
        commands.set_args(x, x, sycl::local_accessor<char>(bytes, commands));
        commands.parallel_for(space, group_sums);
      });
    };
    EXPECT_TRUE(throws(errc::kernel_argument, {"partial", "local_accessor"},
                       [&] { run(group_sums, nd_range(one, one), x, x, x); }));
    EXPECT_TRUE(throws(errc::kernel_argument, {"partial", "nd_range"}, [&] { launch(one, 4); }));
    EXPECT_TRUE(throws(errc::memory_allocation, {"'group_sums'", "local memory"},
                       [&] { launch(nd_range(one, one), SIZE_MAX - 3); }));
  }
}

TEST_P(launch_test, a_bundle_lists_its_kernels_and_their_parameters) {
  using namespace sycl::ext::spoke;
  for (const language form : {language::opencl, language::spirv}) {
    const test::executable bundle = bundle_in(form);
    const std::vector<std::string> names = get_kernel_names(bundle);
    EXPECT_EQ(names.size(), 7U);
    for (const std::string& name : names) {
      EXPECT_TRUE(bundle.ext_oneapi_has_kernel(name));
      EXPECT_EQ(bundle.ext_oneapi_get_raw_kernel_name(name), name);
    }
    EXPECT_TRUE(bundle.get_kernel_ids().empty());
    EXPECT_FALSE(bundle.ext_oneapi_has_kernel("tria"));
    EXPECT_TRUE(throws(errc::invalid, {"'tria'", "'triad'"},
                       [&] { bundle.ext_oneapi_get_kernel("tria"); }));

    const sycl::kernel triad = bundle.ext_oneapi_get_kernel("triad");
    EXPECT_EQ(triad, bundle.ext_oneapi_get_kernel("triad"));
    EXPECT_EQ(triad.get_kernel_bundle(), bundle);
    EXPECT_EQ(triad.get_info<sycl::info::kernel::function_name>(), "triad");
    ASSERT_EQ(triad.get_info<sycl::info::kernel::num_args>(), 4U);
    const parameter* taken = get_parameters(triad).begin();
    EXPECT_EQ(taken[0].kind, parameter_kind::pointer);
    EXPECT_FALSE(taken[0].is_const);
    EXPECT_TRUE(taken[2].is_const);
    EXPECT_STREQ(taken[3].name, "scale");
    EXPECT_EQ(taken[3].number, number_kind::floating_point);
    EXPECT_EQ(taken[3].bytes, 4U);
    for (const sycl::kernel_id& id : sycl::get_kernel_ids()) EXPECT_STRNE(id.get_name(), "triad");
  }
}

TEST_P(launch_test, a_launch_allocates_nothing) {
  const sycl::kernel triad = bundle_in(language::opencl).ext_oneapi_get_kernel("triad");
  float* x = shared<float>(2, 1);
  const auto launch_all = [&] {
    for (int i = 0; i < 50; ++i)
      queue
          .submit([&](sycl::handler& commands) {
            commands.set_args(x, x, x + 1, 1.0F);
            commands.parallel_for(range(1), triad);
          })
          .wait();
  };
  launch_all();
  const std::size_t before = test::allocations;
  launch_all();
  EXPECT_EQ(test::allocations, before);
  EXPECT_EQ(*x, 101);
}

TEST_P(launch_test, a_kernel_that_waits_outlives_its_bundle) {
  int* result = shared<int>(1);
  test::gate closed(queue);
  queue.submit([&](sycl::handler& commands) {
    commands.depends_on(closed.event);
    commands.set_args(result);
    commands.single_task(
        build(language::opencl, "int kept = 9;" + test::answering("kept++"), "-cl-std=CL3.0")
            .ext_oneapi_get_kernel("answer"));
  });
  closed.open();
  queue.wait_and_throw();
  EXPECT_EQ(*result, 9);
}

SPOKE_TEST_ON_EVERY_DEVICE(launch_test);

}  // namespace
