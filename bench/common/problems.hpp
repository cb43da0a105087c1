// Each benchmark's inputs and its check, which is plain host code that shares none with a kernel.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "harness.hpp"

namespace bench {

inline constexpr int group_size = 256;
inline constexpr int shuffle_lanes = 8;  // fits each device's own choice of sub-group size
inline constexpr int launches_per_run = 1000;

// Arrays far larger than any cache.
template <typename T>
std::size_t stream_length() {
  return static_cast<std::size_t>(pick(1, 256, 1024)) * (1 << 20) / sizeof(T);
}

struct copy_problem {
  std::size_t n = stream_length<float>();
  std::vector<float> in = random_values<float>(n, 1);

  void verify(const std::vector<float>& out) const {
    check(out, [&](std::size_t i) { return in[i]; });
  }
};

template <typename T>
struct two_arrays {
  std::size_t n = stream_length<T>();
  std::vector<T> a = random_values<T>(n, 1);
  std::vector<T> b = random_values<T>(n, 2);
};

struct triad_problem : two_arrays<double> {
  double scalar = 0.4;

  void verify(const std::vector<double>& out) const {
    check(out, [&](std::size_t i) { return a[i] + scalar * b[i]; }, {1e-15});
  }
};

struct vector_add_problem : two_arrays<float> {
  void verify(const std::vector<float>& out) const {
    check(out, [&](std::size_t i) { return a[i] + b[i]; });
  }
};

struct dot_problem : two_arrays<double> {
  void verify(const std::vector<double>& out) const {
    const double sum = std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    check(out, [&](std::size_t) { return sum; }, {1e-10});
  }
};

// Small whole numbers, so that sums are exact in any order.
template <typename T>
struct sum_problem {
  sum_problem() {
    for (std::size_t i = 0; i < in.size(); ++i) in[i] = static_cast<T>(noise(i, 1) % 100);
  }

  int n = pick(1 << 16, 1 << 24, 1 << 26);
  std::vector<T> in = std::vector<T>(n);

  // Each output is the sum of one run of consecutive inputs.
  void verify_sums(const std::vector<T>& out) const {
    const std::size_t run = in.size() / out.size();
    check(out,
          [&](std::size_t i) { return std::accumulate(&in[i * run], &in[i * run] + run, T{}); });
  }

  void verify_group_scan(const std::vector<T>& out) const {
    std::vector<T> want(in.size());
    for (std::size_t i = 0; i < in.size(); i += group_size)
      std::partial_sum(&in[i], &in[i] + group_size, &want[i]);
    check(out, [&](std::size_t i) { return want[i]; });
  }
};

struct matmul_problem {
  static constexpr int tile = 16;
  int n = pick(64, 768, 4096);
  std::vector<float> a = random_values<float>(n * n, 1, -1, 1);
  std::vector<float> b = random_values<float>(n * n, 2, -1, 1);

  void verify(const std::vector<float>& out) const {
    const auto element = [&](std::size_t i) {
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += double{a[i / n * n + k]} * b[k * n + i % n];
      return sum;
    };
    check(out, element, {1e-3, 4096});
  }
};

// A square of n by n.
struct image_problem {
  static constexpr unsigned tile = 32, tile_rows = 8;      // of the transpose
  static constexpr int radius = 2, taps = 2 * radius + 1;  // of the convolution
  int n = pick(128, 4096, 8192);
  std::vector<float> in = random_values<float>(n * n, 1);
  std::vector<float> weights = random_values<float>(taps * taps, 2);

  void verify_transpose(const std::vector<float>& out) const {
    check(out, [&](std::size_t i) { return in[i % n * n + i / n]; });
  }

  void verify_stencil(const std::vector<float>& out) const {
    const auto element = [&](int i) {
      if (i < n || i >= n * (n - 1) || i % n == 0 || i % n == n - 1) return in[i];
      return 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    };
    check(out, element, {1e-6});
  }

  void verify_convolution(const std::vector<float>& out) const {
    const auto element = [&](int i) {
      double sum = 0;
      for (int tap = 0; tap < taps * taps; ++tap)
        sum += weights[tap] * in[std::clamp(i / n + tap / taps - radius, 0, n - 1) * n +
                                 std::clamp(i % n + tap % taps - radius, 0, n - 1)];
      return sum;
    };
    check(out, element, {1e-5, 1 << 18});
  }
};

struct stencil_3d_problem {
  int n = pick(32, 256, 384);
  std::vector<double> in = random_values<double>(n * n * n, 1);

  void verify(const std::vector<double>& out) const {
    const auto element = [&](int i) {
      double neighbours = 0;
      for (const int stride : {1, n, n * n}) {
        if (i / stride % n == 0 || i / stride % n == n - 1) return in[i];
        neighbours += in[i - stride] + in[i + stride];
      }
      return 0.4 * in[i] + 0.1 * neighbours;
    };
    check(out, element, {1e-14, 1 << 22});
  }
};

struct black_scholes_problem {
  static constexpr float rate = 0.02f, volatility = 0.3f;
  std::size_t n = pick(1 << 14, 1 << 23, 1 << 25);
  std::vector<float> price = random_values<float>(n, 1, 5, 30);
  std::vector<float> strike = random_values<float>(n, 2, 1, 100);
  std::vector<float> years = random_values<float>(n, 3, 0.25, 10);

  void verify(const std::vector<float>& calls, const std::vector<float>& puts) const {
    const auto value = [&](std::size_t i, double side) {
      const auto normal = [&](double d) { return std::erfc(-side * d / std::sqrt(2.0)) / 2; };
      const double spread = volatility * std::sqrt(double{years[i]});
      const double discounted = strike[i] * std::exp(-double{rate} * years[i]);
      const double d = std::log(price[i] / discounted) / spread + spread / 2;
      return side * (price[i] * normal(d) - discounted * normal(d - spread));
    };
    check(calls, [&](std::size_t i) { return value(i, 1); }, {2e-4, 1 << 18});
    check(puts, [&](std::size_t i) { return value(i, -1); }, {2e-4, 1 << 18});
  }
};

struct alignas(16) body {
  float x, y, z, mass;
};

struct nbody_problem {
  static constexpr float softening = 0.01f;

  nbody_problem() {
    const std::vector<float> r = random_values<float>(4 * bodies.size(), 1);
    for (int i = 0; i < n; ++i)
      bodies[i] = {r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3] / n};
  }

  int n = pick(512, 8192, 1 << 17);
  std::vector<body> bodies = std::vector<body>(n);

  // Three accelerations for each body.
  void verify(const std::vector<float>& out) const {
    const auto element = [&](std::size_t i) {
      const body& own = bodies[i / 3];
      double sum = 0;
      for (const body& other : bodies) {
        const double d[] = {other.x - own.x, other.y - own.y, other.z - own.z};
        const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening;
        sum += other.mass * d[i % 3] / (square * std::sqrt(square));
      }
      return sum;
    };
    check(out, element, {5e-4, 512});
  }
};

struct mandelbrot_problem {
  int n = pick(64, 1024, 8192);
  int limit = 256;

  void verify(const std::vector<int>& out) const {
    const auto element = [&](int i) {
      const int row = i / n;
      const double re = -2 + 3.0 * (i % n) / n, im = -1.5 + 3.0 * row / n;
      int steps = 0;
      for (double x = 0, y = 0; steps < limit && x * x + y * y <= 4; ++steps)
        y = 2 * std::exchange(x, x * x - y * y + re) * y + im;
      return steps;
    };
    check(out, element, {0, 1 << 16, 0.01});
  }
};

struct binary_search_problem {
  binary_search_problem() { std::partial_sum(sorted.begin(), sorted.end(), sorted.begin()); }

  int size = pick(1000, 1000000, 4000000);
  int n = pick(1 << 12, 1 << 20, 1 << 25);
  std::vector<int> sorted = random_values<int>(size, 1, 0, 17);
  std::vector<int> keys = random_values<int>(n, 2, 0, 8.0 * size);

  void verify(const std::vector<int>& out) const {
    const auto element = [&](std::size_t i) {
      return std::lower_bound(sorted.begin(), sorted.end(), keys[i]) - sorted.begin();
    };
    check(out, element, {0, 1 << 18});
  }
};

struct collatz_problem {
  std::size_t n = pick(1 << 10, 1 << 19, 1 << 24);

  static void verify(const std::vector<unsigned>& out) {
    const auto element = [](std::uint64_t i) {
      int steps = 0;
      for (++i; i > 1; ++steps) i = (i & 1) != 0 ? 3 * i + 1 : i >> 1;
      return steps;
    };
    check(out, element, {0, 1 << 16});
  }
};

// Rows of 4 to 28 entries, within 4,096 columns of the diagonal.
struct spmv_problem {
  spmv_problem() {
    for (int row = 0; row < n; ++row) {
      for (unsigned k = 4 + noise(row, 3) % 25; k > 0; --k)
        columns.push_back(static_cast<int>((row + n - 4096 + noise(columns.size(), 4) % 8192) % n));
      row_starts.push_back(static_cast<int>(columns.size()));
    }
    values = random_values<double>(columns.size(), 1);
  }

  int n = pick(1 << 12, 1 << 20, 1 << 21);
  std::vector<int> row_starts = {0}, columns;
  std::vector<double> values, x = random_values<double>(n, 2);

  void verify(const std::vector<double>& out) const {
    const auto element = [&](std::size_t row) {
      double sum = 0;
      for (int k = row_starts[row + 1]; k-- > row_starts[row];) sum += values[k] * x[columns[k]];
      return sum;
    };
    check(out, element, {1e-13});
  }
};

struct histogram_problem {
  static constexpr unsigned items_per_work_item = 64;  // where the bins are in local memory

  unsigned bins;
  unsigned n = pick(1 << 15, 1 << 23, 1 << 26);
  std::vector<unsigned> in = random_values<unsigned>(n, 1, 0, bins);

  void verify(const std::vector<unsigned>& out) const {
    std::vector<unsigned> counts(bins);
    for (const unsigned value : in) ++counts[value];
    check(out, [&](std::size_t i) { return counts[i]; });
  }
};

struct matrix_vector_problem {
  const std::size_t n = pick(100, 2000, 16000);
  const std::vector<float> a = random_values<float>(n * n, 1), x = random_values<float>(n, 2);

  void verify(const std::vector<float>& y) const {
    check(y, [&](std::size_t i) { return std::inner_product(x.begin(), x.end(), &a[i * n], 0.0); },
          {1e-4});
  }
};

struct rank_update_problem {
  const std::size_t n = pick(40, 320, 2048);
  const std::vector<double> a = random_values<double>(n * n, 1);

  void verify(const std::vector<double>& c) const {
    check(c,
          [&](std::size_t i) {
            return 2 * std::inner_product(&a[i / n * n], &a[i / n * n] + n, &a[i % n * n], 0.0);
          },
          {1e-12, 2000});
  }
};

// For a grid that is much smaller than its input.
template <typename T>
struct strided_problem {
  const int n = pick(100000, 16000000, 256000000);
  const std::vector<T> values = random_values<T>(n, 1, 0, 8);
};

// Copies between ordinary host memory and the device.
struct transfer_problem {
  const std::size_t n = pick(3000000, 64000000, 64000000);
  const std::vector<int> values = random_values<int>(n, 1, 0, 1e9);
  std::vector<int> returned = std::vector<int>(n);

  void verify() const {
    check(returned, [&](std::size_t i) { return values[i]; });
  }
};

// Every launch adds one to each of a few counters.
struct launch_problem {
  static constexpr int n = 32;
  std::vector<int> zeros = std::vector<int>(n);
  int launches = 0;

  template <typename Launch, typename Wait>
  void measure_launches(Launch launch, Wait wait) {
    const auto run = [&] {
      for (int i = 0; i < launches_per_run; ++i) launch();
      wait();
      launches += launches_per_run;
    };
    measure(run, launches_per_run);
  }

  void verify(const std::vector<int>& out) const {
    check(out, [&](std::size_t) { return launches; });
  }
};

}  // namespace bench
