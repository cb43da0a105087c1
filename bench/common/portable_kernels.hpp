// Kernels whose bodies are the same text in SYCL and in CUDA.
#pragma once

#include <cstdint>

#include "replay.hpp"

namespace bench::portable {

inline void matmul_groups() {
  const int n = pick(50, 500, 2000);
  arrays memory;
  const double* a = memory.shared(random_values<double>(n * n, 1));
  const double* b = memory.shared(random_values<double>(n * n, 2));
  double* c = memory.shared<double>(n * n);
  measure_tiles(c, n * n, 1e-12, n, 16, [=] BENCH_KERNEL(int row, int column) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  });
}

inline void k_means() {
  const int n = pick(1000, 100000, 1000000), features = pick(7, 20, 20), means = pick(3, 12, 12);
  arrays memory;
  const float* points = memory.shared(random_values<float>(n * features, 1));
  const float* centres = memory.shared(random_values<float>(means * features, 2));
  float* out = memory.shared<float>(n);
  measure_groups(out, n, 1e-5, n, 128, [=] BENCH_KERNEL(int i) {
    float best = 1e30f;
    for (int c = 0; c < means; ++c) {
      float distance = 0;
      for (int f = 0; f < features; ++f) {
        const float d = points[i * features + f] - centres[c * features + f];
        distance += d * d;
      }
      if (distance < best) best = distance;
    }
    out[i] = best;
  });
}

inline void lattice_boltzmann() {
  const int n = pick(40, 1000, 4000);
  arrays memory;
  const float* in = memory.shared(random_values<float>(9 * n * n, 1, 0.5, 1));
  float* out = memory.shared<float>(9 * n * n);
  measure_tiles(out, 9 * n * n, 1e-5, n, 16, [=] BENCH_KERNEL(int y, int x) {
    const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    float f[9], density = 0, ux = 0, uy = 0;
    for (int k = 0; k < 9; ++k) {
      f[k] = in[(k * n + (y - cy[k] + n) % n) * n + (x - cx[k] + n) % n];
      density += f[k];
      ux += cx[k] * f[k];
      uy += cy[k] * f[k];
    }
    ux /= density;
    uy /= density;
    for (int k = 0; k < 9; ++k) {
      const float weight = k == 0 ? 4 / 9.f : k < 5 ? 1 / 9.f : 1 / 36.f;
      const float along = 3 * (cx[k] * ux + cy[k] * uy);
      const float rest =
          weight * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
      out[(k * n + y) * n + x] = f[k] + 1.2f * (rest - f[k]);
    }
  });
}

inline void jacobi_small_groups() {
  const int n = pick(50, 2002, 8002);
  arrays memory;
  const double* in = memory.shared(random_values<double>(n * n, 1));
  double* out = memory.shared<double>(n * n);
  measure_tiles(out, n * n, 1e-14, n, 8, [=] BENCH_KERNEL(int y, int x) {
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    const int i = y * n + x;
    out[i] = 0.25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  });
}

inline void diffusion_flat() {
  const std::size_t n = pick(11, 150, 400), cells = n * n * n;
  arrays memory;
  const float* in = memory.shared(random_values<float>(cells, 1));
  float* out = memory.shared<float>(cells);
  measure_range(out, cells, 1e-5, cells, [=] BENCH_KERNEL(std::size_t i) {
    const std::size_t x = i % n, y = i / n % n, z = i / (n * n);
    const std::size_t west = x == 0 ? i : i - 1, east = x == n - 1 ? i : i + 1;
    const std::size_t south = y == 0 ? i : i - n, north = y == n - 1 ? i : i + n;
    const std::size_t below = z == 0 ? i : i - n * n, above = z == n - 1 ? i : i + n * n;
    out[i] =
        0.4f * in[i] + 0.1f * (in[west] + in[east] + in[south] + in[north] + in[below] + in[above]);
  });
}

struct particle {
  double position[3], velocity[3], force[3], mass;
};

inline void particles() {
  const int n = pick(1000, 200000, 4000000);
  arrays memory;
  const auto* in =
      reinterpret_cast<particle*>(memory.shared(random_values<double>(10 * n, 1, 1, 2)));
  double* numbers = memory.shared<double>(10 * n);
  auto* out = reinterpret_cast<particle*>(numbers);
  measure_groups(numbers, 10 * n, 1e-14, n, 100, [=] BENCH_KERNEL(int i) {
    particle p = in[i];
    for (int d = 0; d < 3; ++d) {
      p.velocity[d] += 0.01 * p.force[d] / p.mass;
      p.position[d] += 0.01 * p.velocity[d];
    }
    out[i] = p;
  });
}

inline void haversine() {
  const int n = pick(1000, 500000, 16000000);
  arrays memory;
  const double* north = memory.shared(random_values<double>(n, 1, -1.5, 1.5));
  const double* east = memory.shared(random_values<double>(n, 2, -3, 3));
  double* out = memory.shared<double>(n);
  measure_range(out, n, 1e-9, n, [=] BENCH_KERNEL(std::size_t i) {
    const double a = math::pow(math::sin((north[i] - 0.7) / 2), 2.0) +
                     math::cos(north[i]) * 0.76 * math::pow(math::sin((east[i] - 0.2) / 2), 2.0);
    out[i] = 12742 * math::atan2(math::sqrt(a), math::sqrt(1 - a));
  });
}

inline void activations() {
  const int n = pick(1000, 2000000, 64000000);
  arrays memory;
  const float* in = memory.shared(random_values<float>(n, 1, -4, 4));
  float* out = memory.shared<float>(n);
  measure_groups(out, n, 1e-5, n, 256, [=] BENCH_KERNEL(int i) {
    const float x = in[i];
    const float gelu = 0.5f * x * (1 + math::tanh(0.7978846f * (x + 0.044715f * x * x * x)));
    out[i] = gelu / math::pow(2 + 0.1f * x * x, 0.75f);
  });
}

inline void softmax_rows() {
  const int rows = pick(50, 4000, 100000), n = pick(30, 500, 500);
  arrays memory;
  const float* in = memory.shared(random_values<float>(rows * n, 1, -4, 4));
  float* out = memory.shared<float>(rows * n);
  measure_groups(out, rows * n, 1e-5, rows, 64, [=] BENCH_KERNEL(int row) {
    float most = in[row * n], sum = 0;
    for (int j = 1; j < n; ++j) most = math::fmax(most, in[row * n + j]);
    for (int j = 0; j < n; ++j) sum += math::exp(in[row * n + j] - most);
    for (int j = 0; j < n; ++j) out[row * n + j] = math::exp(in[row * n + j] - most) / sum;
  });
}

inline void monte_carlo() {
  const int n = pick(100, 16384, 1000000), steps = pick(10, 64, 64);
  arrays memory;
  float* out = memory.shared<float>(n);
  measure_range(out, n, 1e-3, n, [=] BENCH_KERNEL(std::size_t i) {
    std::uint64_t state = i * 0x9e3779b97f4a7c15 + 1;
    const auto uniform = [&] {
      state = state * 6364136223846793005 + 1442695040888963407;
      return ((state >> 40) + 1) * 0x1p-24f;
    };
    float price = 100;
    for (int step = 0; step < steps; ++step) {
      const float radius = math::sqrt(-2 * math::log(uniform()));
      price *= math::exp(0.0001f + 0.02f * radius * math::cos(6.2831853f * uniform()));
    }
    out[i] = math::fmax(price - 100, 0.0f);
  });
}

inline void hash_blocks() {
  const int n = pick(100, 200000, 4000000);
  arrays memory;
  const unsigned* in = memory.shared(random_values<unsigned>(16 * n, 1, 0, 4e9));
  unsigned* out = memory.shared<unsigned>(n);
  measure_groups(out, n, 0, n, 64, [=] BENCH_KERNEL(int i) {
    const auto turn = [](unsigned x, int by) { return x << by | x >> (32 - by); };
    unsigned w[80], a = 1, b = 2, c = 3, d = 4, e = 5;
    for (int t = 0; t < 16; ++t) w[t] = in[16 * i + t];
    for (int t = 16; t < 80; ++t) w[t] = turn(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    for (int t = 0; t < 80; ++t) {
      const unsigned mixed = t < 20 ? (b & c) | (~b & d) : b ^ c ^ d;
      const unsigned next = turn(a, 5) + mixed + e + w[t] + 0x5a827999;
      e = d, d = c, c = turn(b, 30), b = a, a = next;
    }
    out[i] = a ^ b ^ c ^ d ^ e;
  });
}

inline void sobel_bytes() {
  const int n = pick(50, 3000, 12000);
  arrays memory;
  const auto* in = memory.shared(random_values<std::uint8_t>(n * n, 1, 0, 256));
  auto* out = memory.shared<std::uint8_t>(n * n);
  measure_tiles(out, n * n, 0, n, 16, [=] BENCH_KERNEL(int y, int x) {
    if (x < 1 || y < 1 || x > n - 2 || y > n - 2) return;
    const auto at = [&](int dy, int dx) -> int { return in[(y + dy) * n + x + dx]; };
    const int across = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    const int down = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    out[y * n + x] = math::min(255, int(math::abs(across) + math::abs(down)));
  });
}

inline void nearest_few() {
  constexpr int few = 8;
  const int n = pick(100, 8192, 200000), candidates = pick(40, 300, 300);
  arrays memory;
  const float* places = memory.shared(random_values<float>(n + candidates, 1));
  float* out = memory.shared<float>(n);
  measure_range(out, n, 1e-6, n, [=] BENCH_KERNEL(std::size_t i) {
    float best[few];
    for (float& distance : best) distance = 9;
    for (int c = 0; c < candidates; ++c) {
      const float distance = math::fabs(places[i] - places[n + c]);
      if (distance >= best[few - 1]) continue;
      int slot = few - 1;
      for (; slot > 0 && best[slot - 1] > distance; --slot) best[slot] = best[slot - 1];
      best[slot] = distance;
    }
    out[i] = best[few - 1] + best[0];
  });
}

inline void breadth_first() {
  const int n = pick(500, 200000, 4000000), levels = 12;
  std::vector<int> offsets(n + 1);
  for (int i = 0; i < n; ++i) offsets[i + 1] = offsets[i] + 2 + noise(i, 1) % 12;
  arrays memory;
  const int* first = memory.shared(offsets);
  const int* edges = memory.shared(random_values<int>(offsets[n], 2, 0, n));
  int* depth = memory.shared<int>(n);
  const auto visit = [=] BENCH_KERNEL(int node, int level) {
    if (depth[node] != level) return;
    for (int e = first[node]; e < first[node + 1]; ++e)
      if (depth[edges[e]] == 0) depth[edges[e]] = level + 1;
  };
  const auto clear = [=] BENCH_KERNEL(int node) { depth[node] = node == 0; };
  measure_launches([&] {
    launch_range(n, clear);
    for (int level = 1; level <= levels; ++level) launch_range(n, visit, level);
  });
  check_against_host(depth, n, {}, [&] {
    depth[0] = 1;
    for (int level = 1; level <= levels; ++level)
      for (int node = 0; node < n; ++node) visit(node, level);
  });
}

inline void wavefront() {
  const int n = pick(30, 1000, 4000);
  arrays memory;
  const char* text = memory.shared(random_values<char>(2 * n, 1, 0, 4));
  int* score = memory.shared<int>(n * n);
  const auto cell = [=] BENCH_KERNEL(int row, int column) {
    const int i = row * n + column, match = text[row] == text[n + column] ? 2 : -1;
    score[i] = math::max(math::max(0, score[i - n - 1] + match),
                         math::max(score[i - 1], score[i - n]) - 1);
  };
  const auto along = [=] BENCH_KERNEL(int i, int top, int diagonal) {
    cell(top + i, diagonal - top - i);
  };
  measure_launches([&] {
    for (int diagonal = 2; diagonal <= 2 * n - 2; ++diagonal) {
      const int top = std::max(1, diagonal - n + 1);
      launch_range(std::min(n, diagonal) - top, along, top, diagonal);
    }
  });
  check_items(score, n * n, 0, (n - 1) * (n - 1),
              [&](int i) { cell(1 + i / (n - 1), 1 + i % (n - 1)); });
}

inline benchmarks all() {
  return {{"matmul_groups", matmul_groups},
          {"k_means", k_means},
          {"lattice_boltzmann", lattice_boltzmann},
          {"jacobi_small_groups", jacobi_small_groups},
          {"diffusion_flat", diffusion_flat},
          {"particles", particles},
          {"haversine", haversine},
          {"activations", activations},
          {"softmax_rows", softmax_rows},
          {"monte_carlo", monte_carlo},
          {"hash_blocks", hash_blocks},
          {"sobel_bytes", sobel_bytes},
          {"nearest_few", nearest_few},
          {"breadth_first", breadth_first},
          {"wavefront", wavefront}};
}

}  // namespace bench::portable
