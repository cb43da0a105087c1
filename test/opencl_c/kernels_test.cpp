// The kernels in kernels/ check themselves. This runs them in each form that Spoke takes.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string>
#include <vector>

#include "harness/devices.hpp"
#include "opencl_c/files.hpp"

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using language = syclex::source_language;
using executable = sycl::kernel_bundle<sycl::bundle_state::executable>;

constexpr int items = 96;

std::vector<std::string> kernels_in(const std::string& source) {
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = source.find("TEST(", at)) != std::string::npos;) {
    at += 5;
    names.push_back(source.substr(at, source.find(')', at) - at));
  }
  return names;
}

class opencl_kernels : public test::on_every_device {
 protected:
  void SetUp() override {
    require(sycl::aspect::fp64);
    require(sycl::aspect::atomic64);
  }

  executable from_text(language kind, const std::string& file, const std::string& options = "") {
    return syclex::build(syclex::create_kernel_bundle_from_source(queue.get_context(), kind,
                                                                  test::kernel_source(file)),
                         {device}, syclex::properties{syclex::build_options{options}});
  }

  executable from_opencl_c(const std::string& name) {
    return from_text(language::opencl, name + ".cl", "-cl-std=CL3.0 -I \"" + test::kernels + '"');
  }

  executable from_spirv(const std::string& file, const std::string& reader) {
    std::string module = test::made_module(file);
    // The cache would give one reader's result for the other. A larger bound on ids means nothing.
    if (reader == "none") ++module[14];
    test::read_spirv_with(reader);
    const auto* first = reinterpret_cast<const std::byte*>(module.data());
    return syclex::build(
        syclex::create_kernel_bundle_from_source(queue.get_context(), language::spirv,
                                                 std::vector(first, first + module.size())),
        {device});
  }

  void launch(const sycl::kernel& kernel, int* report, int zero,
              bool has_three_dimensions = false) {
    int* const memory = shared<int>(1024);
    queue.submit([&](sycl::handler& commands) {
      commands.set_args(report, memory, zero);
      if (has_three_dimensions)
        commands.parallel_for(sycl::nd_range<3>({4, 3, 8}, {2, 3, 4}, {300, 200, 100}), kernel);
      else
        commands.parallel_for(sycl::nd_range<1>(items, 24), kernel);
    });
    queue.wait_and_throw();
  }

  void expect_to_pass(const executable& bundle, const std::string& file) {
    const std::vector<std::string> names = kernels_in(test::kernel_source(file));
    ASSERT_FALSE(names.empty());
    for (const std::string& name : names) {
      int* const report = shared<int>(2);
      launch(bundle.ext_oneapi_get_kernel(name), report, 0, name.ends_with("three_dimensions"));
      EXPECT_EQ(report[0], 0) << name << " fails at " << file << ":" << report[0];
      EXPECT_EQ(report[1], items) << name;
    }
  }

  void expect_to_fail(const sycl::kernel& kernel, const char* words) {
    try {
      launch(kernel, shared<int>(2), 1024);
      FAIL() << "the launch succeeded";
    } catch (const sycl::exception& problem) {
      EXPECT_NE(std::string(problem.what()).find(words), std::string::npos) << problem.what();
    }
  }

  // One device is enough for a second reader or for other options: all share the importer.
  bool tries_every_form() const {
    return device.get_backend() == sycl::backend::ext_oneapi_native_cpu;
  }

  void expect_to_pass_in_all_forms(const std::string& name) {
    const std::string file = name + ".cl";
    expect_to_pass(from_opencl_c(name), file);
    if (test::translator.empty()) GTEST_SKIP() << "there is no translator to make SPIR-V";
    SCOPED_TRACE("as SPIR-V");
    expect_to_pass(from_spirv(name + ".O1.spv", test::translator), file);
    if (!tries_every_form()) return;
    SCOPED_TRACE("with Spoke's own reader, or unoptimised");
    expect_to_pass(from_spirv(name + ".O1.spv", "none"), file);
    expect_to_pass(from_spirv(name + ".O0.spv", "none"), file);
    expect_to_pass(from_spirv(name + ".O0.spv", test::translator), file);
  }
};

TEST_P(opencl_kernels, compute_with_numbers) { expect_to_pass_in_all_forms("numbers"); }
TEST_P(opencl_kernels, use_memory) { expect_to_pass_in_all_forms("memory"); }
TEST_P(opencl_kernels, work_in_groups) { expect_to_pass_in_all_forms("groups"); }
TEST_P(opencl_kernels, use_extensions) { expect_to_pass_in_all_forms("extensions"); }

TEST_P(opencl_kernels, compute_with_halves) {
  require(sycl::aspect::fp16);
  expect_to_pass_in_all_forms("halves");
}

TEST_P(opencl_kernels, come_from_code_generators) {
  expect_to_pass(from_text(language::ext_spoke_llvm_ir, "generated.ll"), "generated.ll");
  expect_to_pass(from_spirv("handwritten.spv", "none"), "handwritten.spvasm");
  if (test::translator.empty()) GTEST_SKIP() << "there is no translator to make SPIR-V";
  expect_to_pass(from_spirv("generated.spv", test::translator), "generated.ll");
  if (tries_every_form()) expect_to_pass(from_spirv("generated.spv", "none"), "generated.ll");
}

TEST_P(opencl_kernels, fail_if_a_variable_length_array_is_too_long) {
  const executable bundle = from_text(language::ext_spoke_llvm_ir, "generated.ll");
  expect_to_fail(bundle.ext_oneapi_get_kernel("variable_length_arrays"), "more than 4096 bytes");
}

TEST_P(opencl_kernels, fail_at_a_trap) {
  expect_to_fail(from_opencl_c("trap").ext_oneapi_get_kernel("traps"), "a trap was reached");
}

TEST_P(opencl_kernels, print_vectors) {
  const sycl::kernel kernel = from_opencl_c("extensions").ext_oneapi_get_kernel("prints");
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler& commands) {
    commands.set_args(0);
    commands.single_task(kernel);
  });
  queue.wait();
  std::fflush(stdout);
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "-3% of 0xff 1099511627776  -2.5 k|1.0,-2.5,3.0,0.0|-1,2|ffff,a,b|-8589934592,4\n");
}

SPOKE_TEST_ON_EVERY_DEVICE(opencl_kernels);

}  // namespace
