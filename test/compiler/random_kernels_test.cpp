// Compares the vectoriser with the width-1 path. SPOKE_TEST_SEEDS=first:count tries other seeds.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>

#include <gtest/gtest.h>

#include "random_kernel.hpp"
#include "support/cpu_entry.hpp"

namespace {

using spoke::extent;
using spoke::launch_kind;
using words = std::vector<std::uint32_t>;

std::uint64_t volume(const extent& size) { return size[0] * size[1] * size[2]; }

std::vector<std::string> architectures_of_this_machine() {
  std::vector<std::string> names = {"x86-64-v2"};
  if (__builtin_cpu_supports("x86-64-v3")) names.insert(names.end(), 2, "x86-64-v3");
  if (__builtin_cpu_supports("x86-64-v4")) names.insert(names.end(), 3, "x86-64-v4");
  return names;
}

struct scenario {
  explicit scenario(unsigned seed) : seed(seed) {
    std::mt19937 random(seed);
    const auto one_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
    spoke::kernel_variant& variant = request.variant;
    variant.kind = seed % 3 == 0 ? launch_kind::range : launch_kind::nd_range;
    variant.dimensions = one_of(std::array{1, 1, 2, 3});
    variant.small_indices = random() % 4 != 0;
    uses_sub_groups = seed % 3 == 2;
    frame = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, nullptr, nullptr, 0};
    for (unsigned axis = 0; axis < variant.dimensions; ++axis) {
      frame.local_size[axis] =
          axis == 0 ? one_of(std::array{1, 3, 8, 16, 20, 32, 64, 77}) : 1 + random() % (4 - axis);
      frame.group_count[axis] = 1 + random() % (axis == 0 ? 3 : 1 + 1 / axis);
      frame.global_size[axis] = frame.local_size[axis] * frame.group_count[axis];
    }
    if (variant.kind == launch_kind::range)
      variant.short_rows = variant.dimensions > 1 && frame.global_size[0] < spoke::short_row_limit;
    else if (random() % 4 != 0)
      std::ranges::copy(frame.local_size, variant.local_size.begin());
    request.symbol = request.source_name = "kernel";
    request.closure_size = sizeof(test::random_closure);
    request.closure_alignment = alignof(test::random_closure);
    request.sub_group_size = one_of(std::array{4, 8, 16, 16, 32, 64});
    request.target.architecture = one_of(architectures_of_this_machine());
  }

  unsigned seed;
  bool uses_sub_groups;
  spoke::compile_request request;
  spoke::cpu_frame frame;
};

struct alignas(spoke::cpu_memory_alignment) dirty_line {
  dirty_line() { bytes.fill(0xA5); }
  std::array<unsigned char, spoke::cpu_memory_alignment> bytes;
};

std::vector<dirty_line> dirty_memory(std::uint64_t bytes) {
  return std::vector<dirty_line>(bytes / sizeof(dirty_line) + 1);
}

// The output, followed by the counters.
words run(scenario launch, const spoke::compiled_kernel& compiled) {
  const std::string path = testing::TempDir() + "spoke-random-" + std::to_string(getpid()) + ".so";
  std::ofstream(path, std::ios::binary) << compiled.code;
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(path.c_str(), RTLD_NOW), dlclose);
  std::remove(path.c_str());
  if (!library) throw std::runtime_error(dlerror());
  const auto entry =
      reinterpret_cast<spoke::cpu_entry>(dlsym(library.get(), spoke::compiled_entry_name));

  std::mt19937 random(launch.seed);
  const auto small_or_large = [&] {
    return static_cast<std::uint32_t>(random() % 4 == 0 ? random() : random() % 50);
  };
  words input(test::random_input_words);
  std::ranges::generate(input, small_or_large);
  const words same_for_all(test::random_input_words, small_or_large());
  const std::uint64_t output_words =
      volume(launch.frame.global_size) * test::random_output_words_per_item;
  words results(output_words + test::random_counters, 7);
  test::random_closure closure{
      input.data(), same_for_all.data(), results.data(), &results[output_words], {}};
  std::ranges::generate(closure.parameters, small_or_large);

  const std::uint64_t group_size = volume(launch.frame.local_size);
  auto local_memory = dirty_memory(group_size * 4);
  auto workspace = dirty_memory(spoke::cpu_workspace_bytes(compiled.properties, group_size));
  const bool is_range = launch.request.variant.kind == launch_kind::range;
  const std::uint64_t units =
      volume(is_range ? launch.frame.global_size : launch.frame.group_count);
  for (std::uint64_t first = 0, last = 0; first < units; first = last) {
    last = first + 1 + random() % (units - first);
    entry(&closure, &launch.frame, first, last, local_memory.data(), workspace.data());
  }
  return results;
}

words compile_and_run(scenario launch, const std::string& bitcode, bool vectorize) {
  launch.request.bitcode = bitcode;
  launch.request.target.vectorize = vectorize;
  spoke::compiled_kernel compiled;
  std::string message;
  if (!spoke_compile(launch.request, compiled, message)) throw std::runtime_error(message);
  return run(launch, compiled);
}

auto seeds() {
  const auto [first, count] = test::random_seeds(90);
  return testing::Range(first, first + count);
}

using random_kernel = testing::TestWithParam<unsigned>;

TEST_P(random_kernel, gives_the_same_results_in_vectors_as_at_width_one) {
  const scenario launch(GetParam());
  const std::string bitcode =
      test::random_bitcode(launch.seed, launch.request.variant.kind, launch.uses_sub_groups);

  const words expected = compile_and_run(launch, bitcode, false);
  const words found = compile_and_run(launch, bitcode, true);

  const auto [want, got] = std::ranges::mismatch(expected, found);
  ASSERT_TRUE(want == expected.end())
      << "word " << want - expected.begin() << " of " << expected.size() << " is " << *got
      << ", not " << *want << ", on " << launch.request.target.architecture;
}

INSTANTIATE_TEST_SUITE_P(seed, random_kernel, seeds(), testing::PrintToStringParamName());

}  // namespace
