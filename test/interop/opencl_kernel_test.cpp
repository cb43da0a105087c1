// OpenCL's programs and kernels, in both directions.
#include "interop/opencl_support.hpp"

namespace {

using sycl::bundle_state;
using sycl::opencl::get_reference_count;
using test::ints;
using test::opencl;

constexpr const char* place_source = R"(
    int twice(int x);
    kernel void place(global int* out, int scale, local int* shared) {
      size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
      shared[get_local_id(0)] = scale * get_global_id(1) + get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = twice(shared[get_local_size(0) - 1 - get_local_id(0)]);
    })";
constexpr const char* twice_source = "int twice(int x) { return 2 * x; }";
constexpr const char* add_source =
    "kernel void add(global int* to, int x) { to[get_global_id(0)] += x; }";

class opencl_kernels : public test::with_opencl {
 protected:
  void TearDown() override {
    for (cl_program each : programs_) EXPECT_EQ(clReleaseProgram(each), CL_SUCCESS);
    with_opencl::TearDown();
  }

  cl_program create_program(const char* source) {
    return programs_.emplace_back(
        clCreateProgramWithSource(native_context, 1, &source, nullptr, nullptr));
  }

  static void expect_places(sycl::queue& queue, const sycl::kernel& kernel) {
    sycl::buffer<int> out(6);
    queue.submit([&](sycl::handler& commands) {
      commands.set_args(sycl::accessor(out, commands, sycl::write_only), 10,
                        sycl::local_accessor<int>(3, commands));
      commands.parallel_for(sycl::nd_range<2>({2, 3}, {1, 3}), kernel);
    });
    EXPECT_EQ(test::contents(out), (ints{4, 2, 0, 24, 22, 20}));
  }

 private:
  std::vector<cl_program> programs_;
};

TEST_F(opencl_kernels, a_kernel_takes_usm_and_arguments_that_were_set_before) {
  cl_program program = create_program(add_source);
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  cl_kernel native = clCreateKernel(program, "add", nullptr);
  const int three = 3;
  clSetKernelArg(native, 1, sizeof three, &three);

  sycl::queue queue = adopt_queue();
  const sycl::context context = queue.get_context();
  {
    const sycl::kernel kernel = sycl::make_kernel<opencl>(native, context);
    EXPECT_EQ(get_reference_count(native), 2U);
    EXPECT_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 2U);
    EXPECT_EQ(sycl::get_native<opencl>(kernel), native);
    clReleaseKernel(native);

    ints seen{1, 2};
    int* values = sycl::malloc_device<int>(2, queue);
    queue.copy(seen.data(), values, 2);
    queue.submit([&](sycl::handler& commands) {
      commands.set_arg(0, values);
      commands.parallel_for(sycl::range(2), kernel);
    });
    queue.copy(values, seen.data(), 2).wait_and_throw();
    EXPECT_EQ(seen, (ints{4, 5}));
    sycl::free(values, queue);

    EXPECT_TRUE(test::throws(sycl::errc::kernel_argument, {"argument 1", "'add'"}, [&] {
      queue.submit([&](sycl::handler& commands) {
        commands.set_arg(1, 3.0);
        commands.single_task(kernel);
      });
      queue.wait_and_throw();
    }));
  }
  const auto bundle = sycl::opencl::create_bundle(context, context.get_devices(), {native});
  EXPECT_STREQ(bundle.get_kernel_ids().at(0).get_name(), "add");
  EXPECT_EQ(sycl::get_native<opencl>(bundle), std::vector{program});
  clReleaseProgram(program);
  clReleaseKernel(native);
}

TEST_F(opencl_kernels, programs_are_compiled_and_linked_as_needed) {
  sycl::queue queue = adopt_queue();
  const sycl::context context = queue.get_context();
  const auto at_once = sycl::opencl::create_bundle<bundle_state::executable>(
      context, context.get_devices(), {create_program(place_source), create_program(twice_source)});
  expect_places(queue, at_once.get_kernel(at_once.get_kernel_ids().at(0)));

  const auto caller = sycl::compile(
      sycl::make_kernel_bundle<opencl, bundle_state::input>(create_program(place_source), context));
  const auto callee =
      sycl::make_kernel_bundle<opencl, bundle_state::object>(create_program(twice_source), context);
  const auto in_steps = sycl::link({caller, callee});
  expect_places(queue, in_steps.get_kernel(in_steps.get_kernel_ids().at(0)));
}

TEST_F(opencl_kernels, a_program_that_cannot_reach_the_state_is_refused) {
  const sycl::context context = sycl::make_context<opencl>(native_context);
  cl_program built = create_program(add_source);
  sycl::make_kernel_bundle<opencl, bundle_state::executable>(built, context);
  EXPECT_EQ(get_reference_count(built), 1U);
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"executable"}, [&] {
    sycl::make_kernel_bundle<opencl, bundle_state::object>(built, context);
  }));

  constexpr const char* broken = "kernel void f() { no_such_name; }";
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"no_such_name"}, [&] {
    sycl::make_kernel_bundle<opencl, bundle_state::executable>(create_program(broken), context);
  }));
  EXPECT_TRUE(test::throws(sycl::errc::build, {"CL_BUILD_PROGRAM_FAILURE"}, [&] {
    sycl::opencl::create_bundle<bundle_state::executable>(context, context.get_devices(),
                                                          {create_program(broken)});
  }));
}

struct own_kernel {
  void operator()() const {}
};

TEST_F(opencl_kernels, a_sycl_kernel_has_a_cl_kernel_and_a_cl_program) {
  sycl::queue queue = adopt_queue();
  queue.single_task<own_kernel>(own_kernel()).wait();
  const auto bundle =
      sycl::get_kernel_bundle<own_kernel, bundle_state::executable>(queue.get_context());
  cl_kernel kernel = sycl::get_native<opencl>(bundle.get_kernel<own_kernel>());
  cl_program program = nullptr;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), static_cast<void*>(&program),
                  nullptr);
  const std::vector<cl_program> programs = sycl::get_native<opencl>(bundle);
  EXPECT_EQ(std::count(programs.begin(), programs.end(), program), 1);
  for (cl_program each : programs) clReleaseProgram(each);
  clReleaseKernel(kernel);
}

}  // namespace
