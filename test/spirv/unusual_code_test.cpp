// C++ that a target has to rewrite before a driver can take it.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <numeric>
#include <string>

#include "harness/devices.hpp"

namespace {

class unusual_code : public test::on_every_device {
 protected:
  template <typename Function>
  void expect_as_on_the_host(Function function) {
    constexpr unsigned count = 77;
    auto* results = shared<std::uint64_t>(count);
    queue.parallel_for(count,
                       [=](sycl::id<1> i) { results[i] = function(static_cast<unsigned>(i)); });
    queue.wait_and_throw();
    for (unsigned i = 0; i < count; ++i) ASSERT_EQ(results[i], function(i)) << "item " << i;
  }
};

struct node {
  int value;
  const node* next;
};
constexpr std::array<const char*, 3> names = {"one", "three", "seventeen"};
constexpr node last{5, nullptr};
constexpr std::array<node, 2> nodes = {{{1, &last}, {2, nullptr}}};
constexpr std::array<short, 5> table = {3, -1, 4, -1, 5};

TEST_P(unusual_code, constants_may_hold_pointers) {
  expect_as_on_the_host([](unsigned i) {
    std::uint64_t sum = 0;
    for (const char* letter = names[i % 3]; *letter != 0; ++letter) sum = sum * 31 + *letter;
    for (const node* at = &nodes[i % 2]; at != nullptr; at = at->next) sum += at->value;
    return sum;
  });
}

TEST_P(unusual_code, one_pointer_may_reach_every_kind_of_memory) {
  constexpr std::size_t count = 32;
  auto* global = shared<short>(count, 100);
  int* results = shared<int>(count);
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<short> local(count, group);
    group.parallel_for(sycl::nd_range<1>(count, count), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0);
      const auto own = static_cast<short>(300 + i);
      local[i] = 200;
      const std::array<const short*, 4> sources = {global + i, &local[i], &own, &table[i % 5]};
      results[i] = *sources[i % 4];
    });
  });
  queue.wait_and_throw();
  for (int i = 0; i < static_cast<int>(count); ++i)
    EXPECT_EQ(results[i], (std::array<int, 4>{100, 200, 300 + i, table[i % 5]}[i % 4]));
}

TEST_P(unusual_code, copies_and_fills_may_have_any_length_and_overlap) {
  expect_as_on_the_host([](unsigned i) {
    std::array<unsigned char, 200> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);
    std::memmove(&bytes[i % 7], &bytes[i % 5], i);
    std::memset(&bytes[90], static_cast<int>(i), i % 9);
    std::memcpy(&bytes[100 + i % 3], bytes.data(), 97);
    std::uint64_t sum = 0;
    for (const unsigned char byte : bytes) sum = sum * 31 + byte;
    return sum;
  });
}

TEST_P(unusual_code, vectors_of_the_compiler_work) {
  using shorts = short __attribute__((vector_size(16)));
  using ints = int __attribute__((vector_size(16)));
  expect_as_on_the_host([](unsigned i) {
    shorts x = {1, -2, 3, -4, 5, -6, 7, 32000};
    x[i % 8] = static_cast<short>(i * 999);
    x = __builtin_elementwise_add_sat(x, __builtin_shufflevector(x, x, 7, 6, 5, 4, 3, 2, 1, 0));
    const auto y = reinterpret_cast<ints>(__builtin_elementwise_sub_sat(x, x >> 1));
    return static_cast<std::uint64_t>(__builtin_reduce_xor(y)) + y[i % 4] + __builtin_reduce_max(x);
  });
}

TEST_P(unusual_code, floats_are_classified) {
  expect_as_on_the_host([](unsigned i) {
    using limits = std::numeric_limits<float>;
    constexpr std::array values = {0.0F, limits::min(), limits::max(), limits::infinity(),
                                   limits::quiet_NaN()};
    const float x = i % 2 == 0 ? values[i % 5] : -values[i % 5];
    return std::uint64_t{std::isnormal(x)} + 2U * std::isinf(x) + 4U * std::isfinite(x) +
           8U * __builtin_isfpclass(x, __FPCLASS_NEGNORMAL | __FPCLASS_POSZERO | __FPCLASS_QNAN);
  });
}

TEST_P(unusual_code, a_closure_may_be_aligned) {
  struct alignas(64) aligned {
    std::array<unsigned, 5> values = {1, 2, 3, 4, 5};
  };
  expect_as_on_the_host([captured = aligned{}](unsigned i) {
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&captured);
    return captured.values[i % 5] + address % 64;
  });
}

TEST_P(unusual_code, a_work_item_may_fail_between_barriers) {
  constexpr std::size_t size = 32;
  int* results = shared<int>(2 * size);
  const auto run = [&](std::size_t failing) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<int> local(size, group);
      group.parallel_for(sycl::nd_range<1>(2 * size, size), [=](sycl::nd_item<1> item) {
        const std::size_t own = item.get_local_id(0);
        int value = static_cast<int>(own);
        for (std::size_t step = 0; step < 3 + failing / size; ++step) {
          local[own] = value;
          sycl::group_barrier(item.get_group());
          if (step == 1 && item.get_global_id(0) == failing) __spoke_fail("as it was told to");
          value = local[(own + 1) % size];
          sycl::group_barrier(item.get_group());
        }
        results[item.get_global_id(0)] = value;
      });
    });
    queue.wait_and_throw();
  };
  for (const std::size_t failing : {std::size_t{0}, std::size_t{5}, size - 1}) {
    try {
      run(failing);
      ADD_FAILURE() << "item " << failing << " did not fail";
    } catch (const sycl::exception& error) {
      EXPECT_NE(std::string(error.what()).find("as it was told to"), std::string::npos)
          << error.what();
    }
  }
  run(2 * size);
  for (std::size_t i = 0; i < 2 * size; ++i) EXPECT_EQ(results[i], (i + 5) % size);
}

TEST_P(unusual_code, printf_takes_the_formats_of_c) {
  const int* number = shared<int>(1, -7);
  testing::internal::CaptureStdout();
  queue.single_task([=] {
    std::printf("%d %zu %lld %.2f %s %s\n", *number, sizeof(int), *number * (1LL << 40),
                static_cast<float>(*number) / 4, "text", *number < 0 ? "below" : "above");
  });
  queue.wait();
  std::fflush(stdout);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "-7 4 -7696581394432 -1.75 text below\n");
}

SPOKE_TEST_ON_EVERY_DEVICE(unusual_code);

}  // namespace
