// The backend's own logic, over a stand-in driver. The shared tests run it on real GPUs.
#include <sched.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>

#include <gtest/gtest.h>

#include "backend/context.hpp"
#include "backend/row_transfers.hpp"
#include "backends/cuda/block_pool.hpp"
#include "backends/cuda/device.hpp"
#include "backends/cuda/discover.hpp"
#include "backends/cuda/staging.hpp"
#include "cuda/fake_driver.hpp"

namespace spoke::cuda {
namespace {

using nvidia::driver_version;
using nvidia::find_math_library;
using nvidia::math_library;

template <typename Action>
testing::AssertionResult fails_saying(std::string_view text, Action action) {
  try {
    action();
  } catch (const error& problem) {
    if (std::string_view(problem.what()).find(text) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it says: " << problem.what();
  }
  return testing::AssertionFailure() << "it succeeds";
}

class cuda_discovery : public testing::Test {
 protected:
  cuda_discovery() { fake = {}; }

  std::vector<backend::refusal> refusals;
};

TEST_F(cuda_discovery, says_why_there_is_no_device) {
  const auto start = [&] { discover(refusals); };
  fake.init_result = status::no_device;
  EXPECT_TRUE(fails_saying("CUDA_VISIBLE_DEVICES", start));
  fake.init_result = status::system_driver_mismatch;
  EXPECT_TRUE(fails_saying("cannot start the NVIDIA driver: CUDA_ERROR_FAKE", start));
  fake = {};
  fake.version = 11020;
  EXPECT_TRUE(fails_saying("supports CUDA 11.2, and Spoke needs CUDA 11.4", start));
}

TEST_F(cuda_discovery, lists_the_usable_gpus_as_one_platform_without_a_context) {
  fake.major_capabilities = {8, 6, 9};
  const auto platforms = discover(refusals);
  ASSERT_EQ(platforms.size(), 1U);
  ASSERT_EQ(platforms[0]->devices().size(), 2U);
  EXPECT_EQ(platforms[0]->devices()[1]->target().architecture, "sm_90");
  EXPECT_EQ(platforms[0]->devices()[1]->info().uuid, std::string(15, '\0') + '\2');
  ASSERT_EQ(refusals.size(), 1U);
  EXPECT_TRUE(refusals[0].cause.ends_with("capability 6.0, and Spoke needs 7.0 or later"));
  EXPECT_EQ(refusals[0].remedy, "Use a Volta or later GPU.");
  platforms[0]->create_context(platforms[0]->devices());
  EXPECT_EQ(fake.contexts_retained, 0);
}

TEST_F(cuda_discovery, sets_peer_access_one_way_even_if_another_library_has) {
  fake.major_capabilities = {9, 9};
  const auto platforms = discover(refusals);
  auto& first = static_cast<device&>(*platforms[0]->devices()[0]);
  auto& second = static_cast<device&>(*platforms[0]->devices()[1]);
  EXPECT_FALSE(first.support_for_peer(second).access);
  EXPECT_TRUE(second.support_for_peer(first).access);
  for (int round = 0; round < 2; ++round) second.set_peer_access(first, true);
  EXPECT_EQ(fake.peers, (std::set{std::pair(second.primary_context(), first.primary_context())}));
  for (int round = 0; round < 2; ++round) second.set_peer_access(first, false);
  EXPECT_TRUE(fake.peers.empty());
}

TEST_F(cuda_discovery, warns_once_of_work_that_is_dropped_at_exit) {
  const auto drop_twice = [] {
    for (int round = 0; round < 2; ++round) check_work(status::deinitialized, "copy");
    std::exit(0);
  };
  EXPECT_EXIT(drop_twice(), testing::ExitedWithCode(0),
              "^spoke: [^\n]*CUDA has shut down[^\n]*\n$");
}

TEST_F(cuda_discovery, knows_the_newest_ptx_of_each_driver) {
  constexpr std::pair<int, unsigned> rows[] = {{11040, 74}, {11080, 78}, {12000, 80}, {12050, 85},
                                               {12060, 85}, {12080, 87}, {13000, 90}};
  for (const auto& [version, ptx] : rows) EXPECT_EQ(driver_version{version}.newest_ptx(), ptx);
}

TEST_F(cuda_discovery, takes_math_from_the_setting_before_a_toolkit) {
  const std::filesystem::path toolkit =
      testing::TempDir() + "spoke toolkit " + std::to_string(getpid());
  const std::filesystem::path libdevice = toolkit / "nvvm/libdevice/libdevice.10.bc";
  std::filesystem::create_directories(libdevice.parent_path());
  std::ofstream(libdevice) << "one";
  setenv("CUDA_HOME", toolkit.c_str(), 1);
  unsetenv("SPOKE_CUDA_MATH_LIBRARY");
  const math_library found = find_math_library();
  EXPECT_EQ(found.path, libdevice);
  std::ofstream(libdevice) << "another";
  EXPECT_NE(find_math_library().identity, found.identity);

  setenv("SPOKE_CUDA_MATH_LIBRARY", " libclc ", 1);
  EXPECT_TRUE(find_math_library().path.ends_with("spoke/libclc-nvptx64.bc"));
  setenv("SPOKE_CUDA_MATH_LIBRARY", toolkit.c_str(), 1);
  EXPECT_EQ(find_math_library().path, libdevice);
  std::filesystem::remove_all(toolkit);
}

class cuda_stream : public cuda_discovery {
 protected:
  backend::ticket launch() {
    backend::launch work;
    work.code = code.get();
    return stream->run(work);
  }

  std::vector<std::unique_ptr<backend::platform>> platforms = discover(refusals);
  backend::device& gpu = *platforms[0]->devices()[0];
  std::unique_ptr<backend::context> context = platforms[0]->create_context(platforms[0]->devices());
  std::unique_ptr<backend::kernel> code = context->load(gpu, {}, {}, {});
  std::unique_ptr<backend::stream> stream = context->create_stream(gpu);
};

TEST_F(cuda_stream, a_launch_records_no_event_and_keeps_the_applications_context) {
  auto* applications = reinterpret_cast<context_handle>(this);
  context_stack() = {applications};
  stream->wait(launch());
  EXPECT_EQ(fake.context_at_launch, static_cast<device&>(gpu).primary_context());
  EXPECT_EQ(context_stack(), std::vector{applications});
  EXPECT_EQ(fake.events_recorded, 0);
}

TEST_F(cuda_stream, a_ticket_is_reached_though_the_stream_stays_busy) {
  fake.stream_result = fake.event_result = status::not_ready;
  const backend::ticket first = launch();
  EXPECT_FALSE(stream->reached(first));
  const backend::ticket second = launch();
  EXPECT_FALSE(stream->reached(first));
  fake.event_result = status::success;
  EXPECT_TRUE(stream->reached(first));
  EXPECT_FALSE(stream->reached(second));
  EXPECT_TRUE(stream->reached(second));
}

TEST_F(cuda_stream, a_sticky_error_finishes_the_work_and_is_reported_once) {
  const backend::ticket position = launch();
  fake.stream_result = fake.launch_result = status::illegal_address;
  stream->wait(position);
  EXPECT_TRUE(stream->reached(position));
  const std::vector<error> errors = stream->take_errors();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_TRUE(fails_saying("out of bounds", [&] { throw errors[0]; }));
  EXPECT_TRUE(stream->take_errors().empty());
  EXPECT_TRUE(fails_saying("until the program restarts", [&] { launch(); }));
}

TEST_F(cuda_stream, a_driver_that_is_shutting_down_causes_no_error) {
  fake.stream_result = fake.launch_result = status::deinitialized;
  stream->wait(launch());
  EXPECT_TRUE(stream->take_errors().empty());
}

TEST_F(cuda_stream, an_odd_pattern_fills_just_the_bytes_asked_for) {
  constexpr std::byte pattern[] = {std::byte{1}, std::byte{2}, std::byte{3}};
  for (const std::size_t count : {1, 5, 50001}) {
    std::vector<std::byte> memory(3 * count + 1);
    stream->fill(memory.data(), pattern, count);
    for (std::size_t index = 0; index < 3 * count; ++index)
      ASSERT_EQ(memory[index], pattern[index % 3]);
    EXPECT_EQ(memory.back(), std::byte{0});
  }
}

TEST_F(cuda_stream, a_large_copy_of_ordinary_memory_arrives_whole_in_both_directions) {
  constexpr std::size_t bytes = stager::min_bytes + 12;
  void* memory = context->allocate(&gpu, backend::memory_kind::device, bytes, 8);
  std::vector<int> numbers(bytes / sizeof(int)), found(numbers.size() + 1, -1);
  std::iota(numbers.begin(), numbers.end(), 0);
  stream->copy(memory, numbers.data(), bytes);
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  EXPECT_EQ(fake.events_recorded, CPU_COUNT(&allowed) > 1 ? 9 : 0);  // one for each piece
  EXPECT_EQ(std::memcmp(memory, numbers.data(), bytes), 0);
  stream->copy(found.data(), memory, bytes);
  numbers.push_back(-1);
  EXPECT_TRUE(found == numbers);
  context->release(&gpu, backend::memory_kind::device, memory, bytes);
}

TEST_F(cuda_stream, rows_take_one_call_unless_the_driver_cannot_do_them) {
  auto& rows = dynamic_cast<backend::row_transfers&>(*stream);
  auto* memory = static_cast<char*>(context->allocate(&gpu, backend::memory_kind::device, 24, 8));
  const auto fill = [&](std::size_t first, std::string_view pattern, std::size_t bytes) {
    return rows.fill_rows(memory + first, std::as_bytes(std::span(pattern)), {bytes, 2, 12, 0});
  };
  EXPECT_TRUE(fill(0, "........", 12));
  EXPECT_TRUE(fill(0, "abcd", 4));
  EXPECT_TRUE(fill(4, "xyxy", 4));
  EXPECT_FALSE(fill(1, "xy", 2));
  EXPECT_FALSE(fill(0, "abc", 3));
  std::string text(22, ' ');
  EXPECT_TRUE(rows.copy_rows(memory + 8, "1-2", {1, 2, 12, 2}));
  EXPECT_TRUE(rows.copy_rows(text.data(), memory, {10, 2, 11, 12}));
  EXPECT_FALSE(rows.copy_rows(text.data(), memory, {1, 2, std::size_t{1} << 31U, 12}));
  EXPECT_EQ(text, "abcdxyxy1. abcdxyxy2. ");
  EXPECT_EQ(fake.transfers_of_rows, 5);
  context->release(&gpu, backend::memory_kind::device, memory, 24);
}

TEST_F(cuda_stream, a_small_shared_result_stays_on_the_host_until_atomics_run_or_it_is_freed) {
  constexpr auto shared = backend::memory_kind::shared;
  auto* small = static_cast<char*>(context->allocate(&gpu, shared, 16, 8));
  void* large = context->allocate(&gpu, shared, 4096, 4096);
  backend::launch reduction;
  reduction.code = code.get();
  reduction.results = {small, small + 8, large};
  stream->run(reduction);
  launch();
  EXPECT_EQ(fake.pages_kept_on_host, 1);

  const auto atomics = context->load(gpu, {}, {"", {.has_global_atomics = 1}}, {});
  backend::launch counting;
  counting.code = atomics.get();
  stream->run(counting);
  EXPECT_EQ(fake.pages_kept_on_host, 0);

  stream->run(reduction);
  EXPECT_EQ(fake.pages_kept_on_host, 1);
  context->release(&gpu, shared, small, 16);
  context->release(&gpu, shared, large, 4096);
  EXPECT_EQ(fake.pages_kept_on_host, 0);
  EXPECT_EQ(fake.allocations, 0);
}

TEST_F(cuda_stream, over_aligned_memory_is_freed_at_the_drivers_address) {
  void* memory = context->allocate(&gpu, backend::memory_kind::device, 10, 65536);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 65536, 0U);
  EXPECT_EQ(fake.allocations, 1);
  context->release(&gpu, backend::memory_kind::device, memory, 10);
  EXPECT_EQ(context->allocate(&gpu, backend::memory_kind::device, SIZE_MAX - 8, 4096), nullptr);
  code.reset();
  stream.reset();
  context.reset();
  EXPECT_EQ(fake.allocations, 0);
}

TEST_F(cuda_stream, freed_device_memory_is_used_again_within_limits) {
  const auto cycle = [&](std::size_t bytes) {
    void* memory = context->allocate(&gpu, backend::memory_kind::device, bytes, 128);
    context->release(&gpu, backend::memory_kind::device, memory, bytes);
    return memory;
  };
  void* const first = cycle(100);
  EXPECT_NE(cycle(200), first);
  EXPECT_EQ(cycle(100), first);
  cycle(block_pool::max_block_bytes + 1);
  EXPECT_EQ(fake.allocations, 2);
  for (std::size_t bytes = 1; bytes < 1000; ++bytes) cycle(bytes);
  EXPECT_EQ(fake.allocations, block_pool::max_blocks);
  for (std::size_t less = 0; less < 9; ++less) cycle(block_pool::max_block_bytes - less);
  EXPECT_EQ(fake.allocations, 4);
  code.reset();
  stream.reset();
  context.reset();
  EXPECT_EQ(fake.allocations, 0);
}

}  // namespace
}  // namespace spoke::cuda
