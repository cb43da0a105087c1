// Every launch that no variant suits gets one at once here, and the report shows that it did.
#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "harness/devices.hpp"

namespace {

const int settings = setenv("SPOKE_SPECIALIZE", "eager", 1) + setenv("SPOKE_REPORT", "1", 1);

class variants : public test::on_every_device {
 protected:
  // What the runtime reports meanwhile.
  template <typename Work>
  std::string report_of(Work work) {
    testing::internal::CaptureStderr();
    try {
      work();
      queue.wait_and_throw();
    } catch (...) {
      testing::internal::GetCapturedStderr();
      throw;
    }
    return testing::internal::GetCapturedStderr();
  }

  static int count(const std::string& report, const std::string& text = "): specialised") {
    int found = 0;
    for (auto at = report.find(text); at != std::string::npos; at = report.find(text, at + 1))
      ++found;
    return found;
  }
};

constexpr int rows = 40;
constexpr int steps = 3;

// Its result depends on whether `to` and `from` are the same.
template <typename To, typename From>
void accumulate(const To& to, const From& from, std::size_t row) {
  for (int step = 0; step < steps; ++step) to[row] += from[row];
}

TEST_P(variants, follow_values_that_change_late_and_stay_few) {
  constexpr int widest = 9;
  int* in = shared<int>(rows * widest);
  int* out = shared<int>(rows);
  std::iota(in, in + rows * widest, 1);
  std::mt19937 random(8);
  const std::string report = report_of([&] {
    for (int launch = 0; launch < 60; ++launch) {
      const int width = launch < 20 ? 4 : static_cast<int>(random() % (widest + 1));
      const int divisor = launch < 10 ? 7 : -3;
      queue
          .parallel_for(rows,
                        [=](sycl::id<1> row) {
                          int sum = 0;
                          for (int k = 0; k < width; ++k) sum += in[row * width + k] / divisor;
                          out[row] = sum;
                        })
          .wait();
      for (int row = 0; row < rows; ++row) {
        int sum = 0;
        for (int k = 0; k < width; ++k) sum += in[row * width + k] / divisor;
        ASSERT_EQ(out[row], sum) << "launch " << launch;
      }
    }
  });
  EXPECT_EQ(count(report), 4) << report;
  EXPECT_EQ(count(report, " = 7"), 1) << report;
  EXPECT_EQ(count(report, " = -3"), 2) << report;
}

TEST_P(variants, follow_pointers_that_start_to_alias) {
  const auto add = [&](int* to, const int* from) {
    return report_of(
        [&] { queue.parallel_for(rows, [=](sycl::id<1> row) { accumulate(to, from, row); }); });
  };
  int* first = shared<int>(rows, 1);
  int* second = shared<int>(rows, 1);
  EXPECT_EQ(count(add(first, second), "2 of 2 pointers"), 1);
  EXPECT_EQ(first[rows - 1], 1 + steps);
  add(second, second);
  EXPECT_EQ(second[rows - 1], 1 << steps);
  EXPECT_EQ(add(second, first), "");
  EXPECT_EQ(second[0], (1 << steps) + steps * (1 + steps));
}

TEST_P(variants, know_a_pointer_by_its_allocation_at_the_launch) {
  require(sycl::aspect::usm_shared_allocations);
  const auto add_backwards = [&](int* to, const int* from_end) {
    queue.parallel_for(rows, [=](sycl::id<1> row) {
      for (int step = 0; step < steps; ++step) to[row] += (from_end - rows)[row];
    });
  };
  const std::string report = report_of([&] {
    for (int round = 0; round < 4; ++round) {
      int* one = sycl::malloc_shared<int>(rows, queue);
      int* other = sycl::malloc_shared<int>(rows, queue);
      std::fill_n(one, rows, 1);
      std::fill_n(other, rows, 1);
      const bool aliases = round % 2 != 0;
      add_backwards(one, (aliases ? one : other) + rows);
      queue.wait();
      EXPECT_EQ(one[rows / 2], aliases ? 1 << steps : 1 + steps);
      sycl::free(one, queue);
      sycl::free(other, queue);
    }
  });
  EXPECT_EQ(count(report, "2 of 2 pointers"), 1) << report;
}

TEST_P(variants, assume_nothing_of_a_pointer_from_memory) {
  int* out = shared<int>(rows, 1);
  const int* in = shared<int>(rows, 1);
  int** table = shared<int*>(1, out);
  const std::string report = report_of([&] {
    queue.parallel_for(rows, [=](sycl::id<1> row) {
      for (int step = 0; step < steps; ++step) out[row] += (*table)[row] * in[row];
    });
  });
  EXPECT_EQ(count(report, "3 of 3 pointers"), 1) << report;
  EXPECT_EQ(out[rows - 1], 1 << steps);
}

TEST_P(variants, follow_accessors_that_start_to_alias_or_move) {
  const std::vector<int> ones(2 * rows, 1);
  sycl::buffer<int, 2> first(ones.data(), {2, rows});
  sycl::buffer<int, 2> second(ones.data(), {rows / 4, 8});
  sycl::buffer<int, 2> separate({2, rows});
  queue.submit([&](sycl::handler& h) { h.fill(sycl::accessor(separate, h), 1); });
  const auto add = [&](sycl::buffer<int, 2>& target, sycl::buffer<int, 2>& source) {
    return report_of([&] {
      queue.submit([&](sycl::handler& h) {
        const sycl::accessor to(target, h);
        const sycl::accessor from(source, h, sycl::read_only);
        h.parallel_for(8, [=](sycl::id<1> column) { accumulate(to[1], from[1], column); });
      });
    });
  };
  EXPECT_EQ(count(add(separate, first), "2 of 2 pointers"), 1);
  EXPECT_EQ(sycl::host_accessor(separate)[1][7], 1 + steps);
  add(separate, separate);
  EXPECT_EQ(sycl::host_accessor(separate)[1][7], (1 + steps) << steps);
  EXPECT_EQ(count(add(second, first), "0 of 2 pointers"), 1);  // both began in `ones`
  EXPECT_EQ(sycl::host_accessor(second)[1][7], 1 + steps);
}

TEST_P(variants, follow_the_shapes_of_local_accessors_and_ranges) {
  constexpr std::size_t side = 4;
  int* out = shared<int>(3 * side * side);
  const std::string report = report_of([&] {
    for (const std::size_t groups : {2, 3, 2}) {
      queue
          .submit([&](sycl::handler& h) {
            const sycl::local_accessor<int, 2> tile({side, side + groups}, h);
            const sycl::nd_range<2> space({side, groups * side}, {side, side});
            h.parallel_for(space, [=](sycl::nd_item<2> item) {
              const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
              tile[y][x] = static_cast<int>(item.get_global_linear_id());
              sycl::group_barrier(item.get_group());
              out[item.get_global_linear_id()] = tile[x][y];
            });
          })
          .wait();
      const std::size_t width = groups * side;
      for (std::size_t i = 0; i < side * width; ++i)
        ASSERT_EQ(out[i], i % side * width + i % width / side * side + i / width);
    }
  });
  EXPECT_EQ(count(report), 2) << report;
  EXPECT_EQ(count(report, "range[1] = 12"), 1) << report;
}

// Each kernel is two: one is specialised on `width`, and the other reads it from memory.
TEST_P(variants, give_the_bits_that_code_without_constants_gives) {
  constexpr int widest = 3;
  float* in = shared<float>(rows * widest);
  for (int i = 0; i < rows * widest; ++i) in[i] = 0.37f * static_cast<float>(i % 11) - 0.9f;
  const auto run = [&](float* to, auto width) {
    queue.parallel_for(rows, [=](sycl::id<1> row) {
      float sum = 0;
      for (int k = 0; k < width(); ++k)
        sum = static_cast<float>(k + width()) / 7 * 1.1f + (sum + in[row * width() + k]);
      to[row] = sum;
    });
    queue.parallel_for(rows, [=](sycl::id<1> row) {
      const float x = in[row % width()];
      to[rows + row] = sycl::rsqrt(2 + x) + sycl::exp(x);
    });
    queue.parallel_for(rows,
                       [=](sycl::id<1> row) { to[2 * rows + row] = sycl::tan(in[row % width()]); });
    queue.wait();
  };
  float* special = shared<float>(3 * rows);
  float* general = shared<float>(3 * rows);
  int* stored = shared<int>(1);
  const std::string report = report_of([&] {
    for (const int width : {1, widest}) {
      *stored = width;
      run(special, [=] { return width; });
      run(general, [=] { return *stored; });
      EXPECT_TRUE(std::equal(special, special + 3 * rows, general)) << "width " << width;
    }
  });
  if (device.get_backend() != sycl::backend::ext_oneapi_native_cpu) return;
  EXPECT_EQ(count(report, " = 3"), 3) << report;
  EXPECT_EQ(count(report, "could round differently"), 2) << report;
}

TEST_P(variants, are_not_made_where_math_would_be_worked_out_by_the_compiler) {
  float* out = shared<float>(rows);
  const int terms = static_cast<int>(device.is_cpu()) + 3;
  const std::string report = report_of([&] {
    queue.parallel_for(rows, [=](sycl::id<1> row) {
      for (int k = 0; k < terms; ++k) out[row] += sycl::tan(static_cast<float>(k));
    });
  });
  EXPECT_EQ(count(report), 0) << report;
  EXPECT_EQ(count(report, "not specialised: "), 1) << report;
}

SPOKE_TEST_ON_EVERY_DEVICE(variants);

}  // namespace
