#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "backends/fixtures.hpp"
#include "backends/launcher.hpp"

namespace {

using namespace test;
using spoke::backend::ticket;

// A pool's workers never end, so each size is made once.
cpu_device& device_with(int threads) {
  static std::array<std::unique_ptr<cpu_device>, 8> devices;
  if (!devices.at(threads))
    devices[threads] = std::make_unique<cpu_device>(std::to_string(threads).c_str());
  return *devices[threads];
}

class cpu_stream : public testing::TestWithParam<int> {
 protected:
  cpu_device& cpu = device_with(GetParam());
  std::unique_ptr<spoke::backend::stream> stream = cpu.stream();
};

TEST_P(cpu_stream, runs_each_item_once) {
  for (const std::uint64_t count : {1, 2, 63, 64, 65, 1009, 8191, 100003}) {
    std::vector<int> runs(count);
    const auto mark = [&](call piece) {
      EXPECT_LT(piece.first, piece.last);
      for (std::uint64_t i = piece.first; i < piece.last; ++i) ++runs.at(i);
    };
    launch(*stream, items(count), with_loop, [&](call piece) { mark(piece); });
    stream->wait(launch(*stream, items(count), brief, [&](call piece) {
      EXPECT_EQ(piece.first % spoke::cpu_max_width, 0U);
      mark(piece);
    }));
    EXPECT_EQ(runs, std::vector<int>(count, 2)) << count;
  }
}

TEST_P(cpu_stream, runs_code_that_arrives_while_a_launch_is_queued) {
  spoke::cpu::kernel faster({}, with_loop,
                            [](const void* closure, spoke::cpu_frame*, std::uint64_t, std::uint64_t,
                               void*, void*) { **static_cast<char* const*>(closure) = 'f'; });
  std::atomic<spoke::backend::kernel*> successor = nullptr;
  spoke::backend::launch work = items(1);
  work.successor = &successor;
  char ran = 0;
  const auto submit = [&] {
    return launch(*stream, work, with_loop, [mark = &ran](call) { *mark = 'g'; });
  };
  stream->wait(submit());
  EXPECT_EQ(ran, 'g');

  gate earlier;
  earlier.block(*stream);
  const ticket queued = submit();
  successor = &faster;
  earlier.open();
  stream->wait(queued);
  EXPECT_EQ(ran, 'f');
}

TEST_P(cpu_stream, covers_a_range_of_the_largest_size) {
  std::atomic<std::uint64_t> covered = 0;
  stream->wait(launch(*stream, items(UINT64_MAX), brief,
                      [&](call piece) { covered += piece.last - piece.first; }));
  EXPECT_EQ(covered, UINT64_MAX);
}

TEST_P(cpu_stream, runs_a_launch_on_all_its_threads_at_once) {
  std::atomic<int> inside = 0;
  for (int round = 1; round <= 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(round - 1));  // so that workers sleep
    stream->wait(launch(*stream, items(GetParam()), with_loop, [&](call) {
      ++inside;
      sleep_until([&] { return inside >= round * GetParam(); });
    }));
  }
  EXPECT_EQ(inside, 3 * GetParam());
}

TEST_P(cpu_stream, runs_a_launch_on_no_more_threads_than_it_has) {
  std::atomic<int> inside = 0;
  const ticket last = launch(*stream, items(1 << 16), with_loop, [&](call) {
    EXPECT_LE(++inside, GetParam());
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    --inside;
  });
  stream->wait(last);
}

TEST_P(cpu_stream, finishes_work_that_nobody_waits_for) {
  std::atomic<std::uint64_t> done = 0;
  const ticket last = launch(*stream, items(5000), with_loop,
                             [&](call piece) { done += piece.last - piece.first; });
  sleep_until([&] { return stream->reached(last); });
  EXPECT_EQ(done, 5000U);
}

TEST_P(cpu_stream, runs_short_work_in_the_submitter_but_not_ahead_of_its_turn) {
  std::thread::id runner;
  const auto note_thread = [&](call) { runner = std::this_thread::get_id(); };
  EXPECT_TRUE(stream->reached(launch(*stream, items(100), brief, note_thread)));
  EXPECT_EQ(std::exchange(runner, {}), std::this_thread::get_id());

  gate door;
  door.block(*stream);
  const ticket last = launch(*stream, items(100), brief, note_thread);
  EXPECT_FALSE(stream->reached(last));
  EXPECT_EQ(runner, std::thread::id());
  door.open();
  stream->wait(last);
  EXPECT_NE(runner, std::thread::id());
}

template <std::size_t Bytes, std::size_t Alignment>
ticket launch_step(spoke::backend::stream& stream, int step, int& steps_done) {
  struct alignas(Alignment) {
    std::array<unsigned char, Bytes> bytes;
  } captured{};
  captured.bytes.fill(static_cast<unsigned char>(step));
  return launch(stream, items(1), with_loop, [captured, step, &steps_done](call) {
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&captured);
    EXPECT_EQ(address % Alignment, 0U);
    EXPECT_EQ(std::ranges::count(captured.bytes, step % 256), std::ptrdiff_t{Bytes});
    EXPECT_EQ(steps_done++, step);
  });
}

TEST_P(cpu_stream, keeps_order_and_closures_through_a_long_backlog) {
  std::mt19937 random(GetParam());
  int steps_done = 0;
  ticket last = 0;
  for (int step = 0; step < 20000; ++step) {
    const auto choice = step < 10000 ? 999 : random() % 1000;
    const ticket next = choice < 5     ? launch_step<100000, 8>(*stream, step, steps_done)
                        : choice < 400 ? launch_step<700, 512>(*stream, step, steps_done)
                                       : launch_step<1, 1>(*stream, step, steps_done);
    ASSERT_GT(next, std::exchange(last, next));
  }
  stream->wait(last);
  EXPECT_EQ(steps_done, 20000);
}

TEST_P(cpu_stream, gives_each_thread_its_own_local_memory_and_workspace) {
  constexpr std::size_t local_bytes = 300001;
  constexpr std::size_t workspace_bytes = 10 + 3 * 64;
  std::atomic<std::uint64_t> groups = 0;
  const auto body = [&](call piece) {
    EXPECT_EQ(piece.frame.group_count, (spoke::extent{4, 3, 2}));
    auto* const local = static_cast<unsigned char*>(piece.local_memory);
    for (void* memory : {piece.local_memory, piece.workspace})
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % spoke::cpu_memory_alignment, 0U);
    std::memset(local, static_cast<int>(piece.first), local_bytes + 500);
    std::memset(piece.workspace, 0xff, workspace_bytes);
    std::this_thread::yield();
    EXPECT_EQ(std::count(local, local + local_bytes + 500, piece.first), 300501);
    groups += piece.last - piece.first;
  };
  stream->wait(launch(*stream, {nullptr, {}, {20, 6, 2}, {5, 2, 1}, local_bytes}, {500, 10, 3, 0},
                      body, spoke::launch_kind::nd_range));
  EXPECT_EQ(groups, 24U);
}

TEST_P(cpu_stream, reports_a_failure_once_and_goes_on_with_clean_scratch_memory) {
  spoke::backend::launch work = items(1);
  work.scratch_bytes = 4096;
  launch(*stream, work, with_loop, [](call piece) {
    std::memset(piece.frame.scratch, 1, 4096);
    piece.frame.failure = "index 7 is out of range";
  });
  std::ptrdiff_t zeros = 0;
  stream->wait(launch(*stream, work, with_loop, [&](call piece) {
    const auto* const scratch = static_cast<char*>(piece.frame.scratch);
    zeros = std::count(scratch, scratch + 128, 0);
  }));
  EXPECT_EQ(zeros, 128);
  const std::vector<spoke::error> errors = stream->take_errors();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].kind(), spoke::error_kind::kernel);
  EXPECT_STREQ(errors[0].what(), "kernel 'the_kernel' failed: index 7 is out of range");
  EXPECT_TRUE(stream->take_errors().empty());
}

TEST_P(cpu_stream, reports_a_workspace_that_cannot_be_had) {
  stream->wait(launch(*stream, items(1), {.workspace_bytes = std::uint64_t{1} << 60},
                      [](call) { ADD_FAILURE() << "ran without its workspace"; }));
  const std::vector<spoke::error> errors = stream->take_errors();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].kind(), spoke::error_kind::memory_allocation);
}

TEST_P(cpu_stream, fills_and_copies_exactly_the_bytes_asked_for) {
  struct row {
    std::size_t pattern_bytes, count;
    bool is_uniform = false;
  };
  std::mt19937 random(GetParam());
  for (const row r : {row{1, 1}, row{1, 300001}, row{3, 5}, row{4, 70001, true}, row{12, 50021},
                      row{20000, 9}, row{1200000, 2}}) {
    std::vector<std::byte> pattern(r.pattern_bytes, std::byte{7});
    if (!r.is_uniform) std::ranges::generate(pattern, [&] { return std::byte(random()); });
    const std::size_t bytes = r.pattern_bytes * r.count;
    std::vector<std::byte> filled(bytes + 2, std::byte{0x55}), copied = filled, want = filled;
    for (std::size_t i = 0; i < bytes; ++i) want[i + 1] = pattern[i % pattern.size()];

    stream->fill(&filled[1], pattern, r.count);
    std::ranges::fill(pattern, std::byte{});
    stream->wait(stream->copy(&copied[1], &filled[1], bytes));
    EXPECT_TRUE(filled == want) << r.pattern_bytes << " x " << r.count;
    EXPECT_TRUE(copied == want) << r.pattern_bytes << " x " << r.count;
  }
}

TEST_P(cpu_stream, follows_a_long_chain_of_streams) {
  gate door;
  std::vector<std::unique_ptr<spoke::backend::stream>> chain;
  chain.push_back(std::move(stream));
  ticket last = door.block(*chain.back());
  int steps_done = 0;
  for (int step = 0; step < 300; ++step) {
    chain.push_back(cpu.stream());
    chain.back()->follow(*chain[step], last);
    last = launch_step<1, 1>(*chain.back(), step, steps_done);
  }
  EXPECT_EQ(steps_done, 0);
  door.open();
  chain.front().reset();
  chain.back()->wait(last);
  EXPECT_EQ(steps_done, 300);
}

// Each thread passes its own array among its own streams, so that many jobs compete for the pool.
TEST_P(cpu_stream, keeps_dependencies_among_many_streams_and_threads) {
  const auto exercise = [&](unsigned seed) {
    std::mt19937 random(seed);
    std::vector<int> values(2000);
    std::array streams = {cpu.stream(), cpu.stream(), cpu.stream()};
    spoke::backend::stream* previous = streams[0].get();
    ticket last = 0;
    for (int step = 0; step < 300; ++step) {
      spoke::backend::stream* const next = streams[random() % 3].get();
      next->follow(*std::exchange(previous, next), last);
      last = launch(*next, items(values.size()), with_loop, [&values, step](call piece) {
        for (std::uint64_t i = piece.first; i < piece.last; ++i) values[i] += values[i] == step;
      });
      if (random() % 20 == 0) next->wait(last);
    }
    previous->wait(last);
    EXPECT_EQ(values, std::vector<int>(values.size(), 300));
  };
  std::vector<std::jthread> threads;
  threads.reserve(12);
  for (unsigned seed = 0; seed < 12; ++seed) threads.emplace_back(exercise, seed);
}

TEST_P(cpu_stream, stamps_the_time_at_which_earlier_work_ended) {
  gate door;
  const auto before = stream->stamp();
  door.block(*stream);
  const auto after = stream->stamp();
  const std::uint64_t opened = std::chrono::steady_clock::now().time_since_epoch().count();
  door.open();
  stream.reset();
  EXPECT_GT(before->nanoseconds(), 0U);
  EXPECT_LE(before->nanoseconds(), opened);
  EXPECT_GE(after->nanoseconds(), opened);
}

TEST_P(cpu_stream, gives_kernels_the_default_float_modes_and_the_program_its_own) {
  const unsigned original = _mm_getcsr();
  const unsigned unusual = _MM_MASK_MASK | _MM_ROUND_UP | _MM_FLUSH_ZERO_ON;
  const auto check = [](call) {
    EXPECT_EQ(_mm_getcsr() & ~_MM_EXCEPT_MASK, unsigned{_MM_MASK_MASK});
    _MM_SET_EXCEPTION_STATE(_MM_EXCEPT_INVALID);
  };
  _mm_setcsr(unusual);
  launch(*stream, items(1), brief, [=](call piece) { check(piece); });
  stream->wait(launch(*stream, items(1000), with_loop, check));
  const unsigned after = _mm_getcsr();
  _mm_setcsr(original);
  EXPECT_EQ(after, unusual);
}

TEST_P(cpu_stream, runs_no_kernel_on_a_small_stack) {
  const auto submit_and_wait = [](void* argument) -> void* {
    auto& on = *static_cast<spoke::backend::stream*>(argument);
    std::thread::id runner = std::this_thread::get_id();
    on.wait(launch(on, items(1), brief, [&](call) { runner = std::this_thread::get_id(); }));
    EXPECT_NE(runner, std::this_thread::get_id());
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, submit_and_wait, stream.get()), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_P(cpu_stream, works_in_a_forked_child_which_is_told_of_the_work_it_lost) {
  gate door;
  const ticket unfinished = door.block(*stream);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    stream->wait(unfinished);
    const bool was_told = stream->take_errors().size() == 1;
    std::atomic<std::uint64_t> done = 0;
    const ticket last = launch(*stream, items(5000), with_loop,
                               [&](call piece) { done += piece.last - piece.first; });
    sleep_until([&] { return stream->reached(last); });
    _exit(was_told && done == 5000 ? 0 : 1);
  }
  door.open();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  stream->wait(unfinished);
  EXPECT_TRUE(stream->take_errors().empty());
}

INSTANTIATE_TEST_SUITE_P(threads, cpu_stream, testing::Values(1, 2, 7),
                         testing::PrintToStringParamName());

}  // namespace
