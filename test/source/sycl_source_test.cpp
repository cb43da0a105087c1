// SYCL source with free function kernels. It is compiled once, for all devices.
#include <sycl/ext/spoke/kernel_signature.hpp>

#include "source/building.hpp"

namespace {

using sycl::errc;
using sycl::nd_range;
using test::language;
using test::throws;
namespace syclex = test::syclex;

constexpr const char* start = R"(#include <sycl/sycl.hpp>
namespace syclex = sycl::ext::oneapi::experimental;
namespace here = sycl::ext::oneapi::this_work_item;
#define RANGE SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::nd_range_kernel<1>))
#define TASK SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((syclex::single_task_kernel))
)";

constexpr const char* kernels = R"(
#include "pair.hpp"

extern "C" SYCL_EXTERNAL RANGE void iota(float first, float* out) {
  const std::size_t i = here::get_nd_item<1>().get_global_linear_id();
  out[i] = first + i;
}

namespace shapes {
RANGE SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(syclex::work_group_size<4>)
void reverse(syclex::work_group_memory<int[]> memory, int* values) {
  const auto item = here::get_nd_item<1>();
  memory[item.get_local_id(0)] = values[item.get_global_id(0)];
  sycl::group_barrier(item.get_group());
  values[item.get_global_id(0)] = memory[3 - item.get_local_id(0)];
}
}

template <typename T, int Factor>
TASK void scale(char, pair given, T* out) { *out = Factor * (given.small + given.large); }

TASK void overloaded(int* out) { *out = 1; }
TASK void overloaded(float* out) { *out = 2; }
TASK static void nothing() {}

syclex::device_global<int> calls;
extern "C" TASK void count(int* out) { *out = ++calls.get(); }

extern "C" TASK void answer(int* out) {
#ifdef __SYCL_DEVICE_ONLY__
  *out = 42;
#endif
}
)";

struct pair {
  short small;
  long large;
};

class sycl_source_test : public test::building {
 protected:
  test::executable all_kernels() {
    return build(language::sycl, std::string(start) + kernels, "",
                 {"pair.hpp", "struct pair { short small; long large; };"},
                 std::vector<std::string>{"shapes::reverse", "scale<int, 2>", "&scale<float, 3>",
                                          "(void(*)(float*))overloaded", "nothing"});
  }
};

TEST_P(sycl_source_test, kernels_are_found_by_their_symbols) {
  const test::executable bundle = all_kernels();
  float* out = shared<float>(8);
  run(bundle.ext_oneapi_get_kernel("iota"), nd_range<1>(8, 4), 0.5F, out);
  EXPECT_EQ(out[7], 7.5F);
  run(bundle.ext_oneapi_get_kernel("_Z10overloadedPf"), sycl::range(1), out);
  EXPECT_EQ(*out, 2);
  EXPECT_EQ(answer_of(bundle), 42);
  EXPECT_EQ(sycl::ext::spoke::get_kernel_names(bundle).size(), 9U);
  EXPECT_TRUE(throws(errc::kernel_argument, {"'iota'", "parameter 0", "an integer"}, [&] {
    run(bundle.ext_oneapi_get_kernel("iota"), nd_range<1>(8, 4), 0, out);
  }));
}

TEST_P(sycl_source_test, registered_names_choose_templates_and_overloads) {
  const test::executable bundle = all_kernels();
  int* whole = shared<int>(1);
  float* real = shared<float>(1);
  run(bundle.ext_oneapi_get_kernel("scale<int, 2>"), sycl::range(1), 'x', pair{1, 20}, whole);
  run(bundle.ext_oneapi_get_kernel("&scale<float, 3>"), sycl::range(1), 'x', pair{1, 20}, real);
  run(bundle.ext_oneapi_get_kernel("nothing"), sycl::range(1));
  EXPECT_EQ(*whole, 42);
  EXPECT_EQ(*real, 63);
  EXPECT_EQ(bundle.ext_oneapi_get_raw_kernel_name("(void(*)(float*))overloaded"),
            "_Z10overloadedPf");
  EXPECT_FALSE(bundle.ext_oneapi_has_kernel("scale<int,2>"));
}

TEST_P(sycl_source_test, a_kernel_takes_local_memory_an_accessor_and_a_group_size) {
  const sycl::kernel reverse = all_kernels().ext_oneapi_get_kernel("shapes::reverse");
  const std::vector<int> first{0, 1, 2, 3, 4, 5, 6, 7};
  sycl::buffer<int> values(first.begin(), first.end());
  const auto launch = [&](std::size_t group) {
    submit([&](sycl::handler& commands) {
      commands.set_args(syclex::work_group_memory<int[]>(4, commands),
                        sycl::accessor(values, commands));
      commands.parallel_for(nd_range<1>(8, group), reverse);
    });
  };
  launch(4);
  EXPECT_EQ(test::contents(values), (std::vector{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_TRUE(throws(errc::nd_range, {"reverse", "requires"}, [&] { launch(2); }));
}

TEST_P(sycl_source_test, each_bundle_has_its_own_device_globals) {
  int* out = shared<int>(1);
  for (int bundles = 0; bundles < 2; ++bundles) {
    const sycl::kernel count = all_kernels().ext_oneapi_get_kernel("count");
    run(count, sycl::range(1), out);
    run(count, sycl::range(1), out);
    EXPECT_EQ(*out, 2);
  }
}

TEST_P(sycl_source_test, objects_link_through_external_functions) {
  const auto caller = syclex::compile(source_of(
      language::sycl, std::string(start) +
                          "SYCL_EXTERNAL int twice(int);\n"
                          "extern \"C\" TASK void answer(int* out) { *out = twice(4); }"));
  const auto callee = syclex::compile(source_of(
      language::sycl, std::string(start) + "SYCL_EXTERNAL int twice(int x) { return 2 * x; }"));
  EXPECT_EQ(answer_of(sycl::link({caller, callee})), 8);
  EXPECT_TRUE(throws(errc::build, {"twice(int)"}, [&] { sycl::link(caller); }));
}

SPOKE_TEST_ON_EVERY_DEVICE(sycl_source_test);

// Failures are not cached, and do not depend on the device.
TEST(sycl_source, errors_say_where_they_are) {
  const auto fails = [](errc code, const char* words, const char* text, const char* option,
                        const syclex::registered_names& names) {
    return throws(code, {words}, [&] {
      syclex::build(syclex::create_kernel_bundle_from_source(
                        sycl::queue().get_context(), language::sycl, std::string(start) + text),
                    syclex::properties{syclex::build_options{option}, names});
    });
  };
  EXPECT_TRUE(fails(errc::build, "\n<source>.cpp:6:", "TASK void f() { missing; }", "", {}));
  EXPECT_TRUE(fails(errc::build, "registered_names:1:", "", "", {"absent"}));
  EXPECT_TRUE(fails(errc::build, "'plain' is not a kernel", "void plain() {}", "", {"plain"}));
  EXPECT_TRUE(fails(errc::invalid, "-fbogus", "", "-fbogus", {}));
}

}  // namespace
