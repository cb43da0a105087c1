// Runs one program again and again, with each of its driver calls failing in turn.
#include <set>
#include <thread>

#include "reliability/failing_calls.hpp"
#include "reliability/support.hpp"

namespace {

using ints = std::vector<int>;
using test::driver_calls;

class program {
 public:
  // Values start from `base`, so that what an earlier run left in memory is never right.
  program(const sycl::device& device, int base)
      : device_(device), base_(base), added_(device.get_backend() == sycl::backend::cuda ? 0 : 1) {
    attempt([&] { run(); });
  }

  std::vector<std::string> errors;

 private:
  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const sycl::exception& failure) {
      errors.emplace_back(failure.what());
    }
  }

  void run() {
    const sycl::context context(device_, test::collect_in(errors));
    sycl::queue plain(context, device_);
    sycl::queue profiled(context, device_, sycl::property::queue::enable_profiling());
    use_buffer(plain, profiled);
    attempt([&] { use_usm(plain, profiled); });
    plain.wait_and_throw();
    profiled.wait_and_throw();
  }

  void use_buffer(sycl::queue& plain, sycl::queue& profiled) {
    const ints first(64, base_);
    sycl::buffer buffer(first.data(), sycl::range(first.size()));
    attempt([&] { test::add(plain, buffer, added_); });
    attempt([&] {
      profiled.fill(sycl::accessor(buffer, sycl::range(8)), base_ + 5)
          .get_profiling_info<sycl::info::event_profiling::command_end>();
    });
    // Each step has happened or not, and a host accessor that throws has lost nothing itself.
    for (int round = 0; round < 2; ++round)
      attempt([&] {
        const sycl::host_accessor values(buffer);
        plain.wait_and_throw();
        profiled.wait_and_throw();
        EXPECT_TRUE(values[63] == base_ + added_ || (!errors.empty() && values[63] == base_));
        EXPECT_TRUE(values[0] == base_ + 5 || (!errors.empty() && values[0] == values[63]));
      });
  }

  void use_usm(sycl::queue& plain, sycl::queue& profiled) {
    using triple = std::array<int, 3>;
    const triple pattern{base_, 1, 2};
    triple found{};
    const auto release = [&](triple* memory) { sycl::free(memory, plain); };
    const std::unique_ptr<triple, decltype(release)> memory(sycl::malloc_device<triple>(100, plain),
                                                            release);
    if (!memory) throw sycl::exception(sycl::errc::memory_allocation, "malloc_device gave null");
    const sycl::event filled = plain.fill(memory.get(), pattern, 100);
    plain.parallel_for(64, sycl::reduction(reinterpret_cast<int*>(memory.get()), sycl::plus<>()),
                       [](sycl::id<1> i, auto& sum) {
                         if (i >= 64) std::abort();
                         sum += 1;
                       });
    sycl::event copied = profiled.copy(memory.get() + 99, &found, 1, filled);
    test::run_on_host(plain, [] {}, {copied}).wait();
    plain.wait_and_throw();
    profiled.wait_and_throw();
    if (errors.empty()) EXPECT_EQ(found, pattern);
  }

  sycl::device device_;
  int base_;
  int added_;  // the simulated CUDA driver runs no kernels
};

// Other threads may be releasing the last objects.
long live_objects_soon(long expected) {
  for (int round = 0; round < 10000 && driver_calls.live_objects != expected; ++round)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return driver_calls.live_objects;
}

// Gives the functions that were made to fail.
std::set<std::string> fail_each_call(const sycl::device& device, const std::string& native_error,
                                     bool keeps_failing) {
  std::set<std::string> functions;
  for (std::uint64_t number = 0; !testing::Test::HasFailure(); ++number) {
    driver_calls.made = 0;
    driver_calls.first = number;
    driver_calls.last = keeps_failing ? UINT64_MAX : number;
    driver_calls.failed_function = nullptr;
    const program run(device, static_cast<int>(number) * 10 + 10);
    const long leaked = live_objects_soon(0);
    const char* const function = driver_calls.failed_function;
    if (function == nullptr) {
      EXPECT_EQ(run.errors, std::vector<std::string>());
      break;
    }
    functions.insert(function);
    EXPECT_EQ(leaked, 0);
    const bool has_no_code = std::string_view(function) == "clSVMAlloc";
    if (!run.errors.empty() && !has_no_code)
      EXPECT_PRED_FORMAT2(testing::IsSubstring, native_error, run.errors.front());
    EXPECT_FALSE(testing::Test::HasFailure())
        << "call " << number << ", " << function << ": " << testing::PrintToString(run.errors);
  }
  std::printf("%lu calls of %zu functions\n", driver_calls.first.load(), functions.size());
  return functions;
}

TEST(driver_faults, are_reported_by_name_and_leak_nothing) {
  const sycl::device device;
  const std::string native_error = test::intercept_driver(device.get_backend());
  ASSERT_EQ(program(device, 0).errors, std::vector<std::string>());
  ASSERT_EQ(live_objects_soon(0), 0);
  EXPECT_GT(fail_each_call(device, native_error, false).size(), 12U);
  // A real device would have stopped, and only the simulated one has no work running.
  if (device.get_backend() == sycl::backend::cuda) fail_each_call(device, native_error, true);
}

}  // namespace
