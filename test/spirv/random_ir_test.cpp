// Compares each device with the CPU device on random kernels with barriers, collectives and
// irreducible loops. SPOKE_TEST_SEEDS=first:count tries other seeds.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "compiler/random_kernel.hpp"
#include "harness/devices.hpp"
#include "support/files.hpp"

namespace {

using words = std::vector<std::uint32_t>;

std::size_t volume(const std::size_t (&size)[3]) { return size[0] * size[1] * size[2]; }

spoke::abi::launch random_shape(unsigned seed) {
  std::mt19937 random(seed);
  spoke::abi::launch shape;
  shape.kind = seed % 3 == 0 ? spoke::abi::launch_kind::range : spoke::abi::launch_kind::nd_range;
  shape.dimensions = std::array{1, 1, 2, 3}[random() % 4];
  for (unsigned axis = 0; axis < shape.dimensions; ++axis) {
    const std::size_t local = axis == 0 ? std::array{1, 3, 8, 16, 20, 32, 64, 77}[random() % 8]
                                        : 1 + random() % (4 - axis);
    shape.global_size[axis] = local * (1 + random() % (3 - axis));
    if (shape.kind == spoke::abi::launch_kind::nd_range) shape.local_size[axis] = local;
  }
  return shape;
}

// The generator is a program of its own, because PoCL crashes in a process that links another LLVM.
std::string generate(unsigned seed, spoke::abi::launch_kind kind, bool uses_sub_groups) {
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
  const std::string file = testing::TempDir() + "spoke-random-" + std::to_string(getpid()) + ".bc";
  std::array<std::string, 5> words = {self.parent_path() / "../tools/write-random-kernel", file,
                                      std::to_string(seed), std::to_string(static_cast<int>(kind)),
                                      uses_sub_groups ? "1" : "0"};
  std::array<char*, 6> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error(words[0] + " failed");
  std::string bitcode = spoke::read_file(file).value_or("");
  std::filesystem::remove(file);
  return bitcode;
}

// A kernel as the compiler would have embedded it.
class embedded_kernel {
 public:
  embedded_kernel(unsigned seed, spoke::abi::launch_kind kind, std::uint32_t sub_group_size)
      : bitcode_(generate(seed, kind, sub_group_size != 0)),
        kernel_{&image_,
                "kernel",
                "random",
                sizeof(test::random_closure),
                alignof(test::random_closure),
                sub_group_size,
                {}},
        image_{1,
               1,
               &kernel_,
               bitcode_.data(),
               bitcode_.size(),
               {std::hash<std::string>{}(bitcode_), 0}} {
    __spoke_register_image(&image_);
  }
  ~embedded_kernel() { __spoke_unregister_image(&image_); }
  embedded_kernel(const embedded_kernel&) = delete;
  embedded_kernel& operator=(const embedded_kernel&) = delete;

  const spoke::abi::kernel& get() const { return kernel_; }

 private:
  std::string bitcode_;
  spoke::abi::kernel kernel_;
  spoke::abi::image image_;
};

// The output, followed by the counters.
words run(sycl::queue& queue, const spoke::abi::kernel& kernel, const spoke::abi::launch& shape,
          unsigned seed) {
  std::mt19937 random(seed);
  const auto small_or_large = [&] {
    return static_cast<std::uint32_t>(random() % 4 == 0 ? random() : random() % 50);
  };
  constexpr std::size_t inputs = test::random_input_words;
  const std::size_t outputs = volume(shape.global_size) * test::random_output_words_per_item;
  words memory(2 * inputs + outputs + test::random_counters, 7);
  std::generate_n(memory.begin(), inputs, small_or_large);
  std::fill_n(memory.begin() + inputs, inputs, small_or_large());

  auto* start = sycl::malloc_device<std::uint32_t>(memory.size(), queue);
  test::random_closure closure{
      start, start + inputs, start + 2 * inputs, start + 2 * inputs + outputs, {}};
  std::ranges::generate(closure.parameters, small_or_large);
  queue.copy(memory.data(), start, memory.size()).wait();
  queue
      .submit([&](sycl::handler& group) {
        auto& sink = *sycl::detail::internals::state(group);
        if (shape.kind == spoke::abi::launch_kind::nd_range)
          sink.reserve_local_memory(4 * volume(shape.local_size) + 4, 4);
        sink.launch(kernel, shape, closure);
      })
      .wait_and_throw();
  queue.copy(start, memory.data(), memory.size()).wait();
  sycl::free(start, queue);
  return {memory.begin() + 2 * inputs, memory.end()};
}

bool is_reference(const sycl::device& device) {
  return device.get_backend() == sycl::backend::native_cpu;
}

// One that both devices have, or 0.
std::uint32_t common_sub_group_size(const sycl::device& one, const sycl::device& other,
                                    unsigned seed) {
  using sizes = sycl::info::device::sub_group_sizes;
  std::vector<std::size_t> common = one.get_info<sizes>();
  std::erase_if(common, [&](std::size_t size) {
    return std::ranges::count(other.get_info<sizes>(), size) == 0;
  });
  return common.empty() ? 0 : common[seed % common.size()];
}

TEST(random_ir, gives_the_same_results_on_every_device_as_on_the_cpu_device) {
  std::vector<sycl::device> others = test::devices();
  const auto reference = std::ranges::find_if(others, is_reference);
  ASSERT_NE(reference, others.end()) << "the selector leaves out the CPU device";
  sycl::queue cpu(*reference, test::rethrow_first);
  others.erase(reference);
  if (others.empty()) GTEST_SKIP() << "there is no other device";

  const auto [first, count] = test::random_seeds(24);
  for (const sycl::device& device : others) {
    sycl::queue queue(device, test::rethrow_first);
    for (unsigned seed = first; seed < first + count; ++seed) {
      const spoke::abi::launch shape = random_shape(seed);
      const embedded_kernel kernel(
          seed, shape.kind,
          seed % 3 == 2 ? common_sub_group_size(device, cpu.get_device(), seed) : 0);

      const words expected = run(cpu, kernel.get(), shape, seed);
      const words found = run(queue, kernel.get(), shape, seed);

      const auto [want, got] = std::ranges::mismatch(expected, found);
      EXPECT_TRUE(want == expected.end())
          << "seed " << seed << ": word " << want - expected.begin() << " of " << expected.size()
          << " is " << *got << ", not " << *want << ", on "
          << device.get_info<sycl::info::device::name>();
    }
  }
}

}  // namespace
