// Kernels as they stand in simulations and in ports from CUDA.
#include <array>
#include <cstdint>
#include <numeric>

#include "replay.hpp"

namespace bench {
namespace {

template <typename T>
using device_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

void matrix_vector() {
  const std::size_t n = pick(100, 2000, 16000);
  const auto a = random_values<float>(n * n, 1), x = random_values<float>(n, 2);
  sycl::buffer<float, 2> a_buffer(a.data(), sycl::range<2>(n, n));
  sycl::buffer<float> x_buffer(x.data(), n), y_buffer(n);
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor matrix(a_buffer, h, sycl::read_only);
      const sycl::accessor in(x_buffer, h, sycl::read_only);
      const sycl::accessor out(y_buffer, h, sycl::write_only, sycl::no_init);
      h.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
        float sum = 0;
        for (std::size_t j = 0; j < n; ++j) sum += matrix[i[0]][j] * in[j];
        out[i] = sum;
      });
    });
  });
  check(download(y_buffer),
        [&](std::size_t i) { return std::inner_product(x.begin(), x.end(), &a[i * n], 0.0); },
        {1e-4});
}

void rank_update() {
  const std::size_t n = pick(40, 320, 2048);
  const auto a = random_values<double>(n * n, 1);
  sycl::buffer<double, 2> a_buffer(a.data(), sycl::range<2>(n, n)), c_buffer(sycl::range<2>(n, n));
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor in(a_buffer, h, sycl::read_only);
      const sycl::accessor c(c_buffer, h, sycl::read_write, sycl::no_init);
      h.parallel_for(sycl::range<2>(n, n), [=](sycl::item<2> item) {
        c[item] = 0;
        for (std::size_t k = 0; k < n; ++k) c[item] += 2 * in[item[0]][k] * in[item[1]][k];
      });
    });
  });
  check(download(c_buffer),
        [&](std::size_t i) {
          return 2 * std::inner_product(&a[i / n * n], &a[i / n * n] + n, &a[i % n * n], 0.0);
        },
        {1e-12, 2000});
}

void matmul_groups() {
  const int n = pick(50, 500, 2000);
  arrays memory;
  const double* a = memory.shared(random_values<double>(n * n, 1));
  const double* b = memory.shared(random_values<double>(n * n, 2));
  double* c = memory.shared<double>(n * n);
  measure_tiles(c, n * n, 1e-12, n, 16, [=](int row, int column) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
  });
}

void k_means() {
  const int n = pick(1000, 100000, 1000000), features = pick(7, 20, 20), means = pick(3, 12, 12);
  arrays memory;
  const float* points = memory.shared(random_values<float>(n * features, 1));
  const float* centres = memory.shared(random_values<float>(means * features, 2));
  float* out = memory.shared<float>(n);
  measure_groups(out, n, 1e-5, n, 128, [=](int i) {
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

void lennard_jones() {
  const int n = pick(500, 32768, 500000), neighbours = pick(8, 64, 64);
  std::vector<int> near(n * neighbours);
  for (int k = 0; k < n * neighbours; ++k) near[k] = (k % n + 1 + noise(k, 2) % 400) % n;
  arrays memory;
  const int* lists = memory.shared(near);
  const auto* position =
      reinterpret_cast<sycl::float4*>(memory.shared(random_values<float>(4 * n, 1, 0, 8)));
  float* out = memory.shared<float>(4 * n);
  auto* force = reinterpret_cast<sycl::float4*>(out);
  measure_groups(out, 4 * n, 1e-3, n, 256, [=](int i) {
    const sycl::float4 own = position[i];
    sycl::float4 sum(0);
    for (int k = 0; k < neighbours; ++k) {
      const sycl::float4 d = own - position[lists[k * n + i]];
      const float r2 = d.x() * d.x() + d.y() * d.y() + d.z() * d.z() + 1;
      if (r2 < 36) {
        const float inverse = 1 / r2, sixth = inverse * inverse * inverse;
        sum += d * (inverse * sixth * (1.5f * sixth - 2));
      }
    }
    force[i] = sum;
  });
}

void lattice_boltzmann() {
  const int n = pick(40, 1000, 4000);
  arrays memory;
  const float* in = memory.shared(random_values<float>(9 * n * n, 1, 0.5, 1));
  float* out = memory.shared<float>(9 * n * n);
  measure_tiles(out, 9 * n * n, 1e-5, n, 16, [=](int y, int x) {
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

void jacobi_small_groups() {
  const int n = pick(50, 2002, 8002);
  arrays memory;
  const double* in = memory.shared(random_values<double>(n * n, 1));
  double* out = memory.shared<double>(n * n);
  measure_tiles(out, n * n, 1e-14, n, 8, [=](int y, int x) {
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    const int i = y * n + x;
    out[i] = 0.25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  });
}

void diffusion_flat() {
  const std::size_t n = pick(11, 150, 400), cells = n * n * n;
  arrays memory;
  const float* in = memory.shared(random_values<float>(cells, 1));
  float* out = memory.shared<float>(cells);
  measure_range(out, cells, 1e-5, cells, [=](std::size_t i) {
    const std::size_t x = i % n, y = i / n % n, z = i / (n * n);
    const std::size_t west = x == 0 ? i : i - 1, east = x == n - 1 ? i : i + 1;
    const std::size_t south = y == 0 ? i : i - n, north = y == n - 1 ? i : i + n;
    const std::size_t below = z == 0 ? i : i - n * n, above = z == n - 1 ? i : i + n * n;
    out[i] =
        0.4f * in[i] + 0.1f * (in[west] + in[east] + in[south] + in[north] + in[below] + in[above]);
  });
}

void particles() {
  struct particle {
    double position[3], velocity[3], force[3], mass;
  };
  const int n = pick(1000, 200000, 4000000);
  arrays memory;
  const auto* in =
      reinterpret_cast<particle*>(memory.shared(random_values<double>(10 * n, 1, 1, 2)));
  double* numbers = memory.shared<double>(10 * n);
  auto* out = reinterpret_cast<particle*>(numbers);
  measure_groups(numbers, 10 * n, 1e-14, n, 100, [=](int i) {
    particle p = in[i];
    for (int d = 0; d < 3; ++d) {
      p.velocity[d] += 0.01 * p.force[d] / p.mass;
      p.position[d] += 0.01 * p.velocity[d];
    }
    out[i] = p;
  });
}

void haversine() {
  const int n = pick(1000, 500000, 16000000);
  arrays memory;
  const double* north = memory.shared(random_values<double>(n, 1, -1.5, 1.5));
  const double* east = memory.shared(random_values<double>(n, 2, -3, 3));
  double* out = memory.shared<double>(n);
  measure_range(out, n, 1e-9, n, [=](std::size_t i) {
    const double a = sycl::pow(sycl::sin((north[i] - 0.7) / 2), 2.0) +
                     sycl::cos(north[i]) * 0.76 * sycl::pow(sycl::sin((east[i] - 0.2) / 2), 2.0);
    out[i] = 12742 * sycl::atan2(sycl::sqrt(a), sycl::sqrt(1 - a));
  });
}

void activations() {
  const int n = pick(1000, 2000000, 64000000);
  arrays memory;
  const float* in = memory.shared(random_values<float>(n, 1, -4, 4));
  float* out = memory.shared<float>(n);
  measure_groups(out, n, 1e-5, n, 256, [=](int i) {
    const float x = in[i];
    const float gelu = 0.5f * x * (1 + sycl::tanh(0.7978846f * (x + 0.044715f * x * x * x)));
    out[i] = gelu / sycl::pow(2 + 0.1f * x * x, 0.75f);
  });
}

void softmax_rows() {
  const int rows = pick(50, 4000, 100000), n = pick(30, 500, 500);
  arrays memory;
  const float* in = memory.shared(random_values<float>(rows * n, 1, -4, 4));
  float* out = memory.shared<float>(rows * n);
  measure_groups(out, rows * n, 1e-5, rows, 64, [=](int row) {
    float most = in[row * n], sum = 0;
    for (int j = 1; j < n; ++j) most = sycl::fmax(most, in[row * n + j]);
    for (int j = 0; j < n; ++j) sum += sycl::exp(in[row * n + j] - most);
    for (int j = 0; j < n; ++j) out[row * n + j] = sycl::exp(in[row * n + j] - most) / sum;
  });
}

void monte_carlo() {
  const int n = pick(100, 16384, 1000000), steps = pick(10, 64, 64);
  arrays memory;
  float* out = memory.shared<float>(n);
  measure_range(out, n, 1e-3, n, [=](std::size_t i) {
    std::uint64_t state = i * 0x9e3779b97f4a7c15 + 1;
    const auto uniform = [&] {
      state = state * 6364136223846793005 + 1442695040888963407;
      return ((state >> 40) + 1) * 0x1p-24f;
    };
    float price = 100;
    for (int step = 0; step < steps; ++step) {
      const float radius = sycl::sqrt(-2 * sycl::log(uniform()));
      price *= sycl::exp(0.0001f + 0.02f * radius * sycl::cos(6.2831853f * uniform()));
    }
    out[i] = sycl::fmax(price - 100, 0.0f);
  });
}

void hash_blocks() {
  const int n = pick(100, 200000, 4000000);
  arrays memory;
  const unsigned* in = memory.shared(random_values<unsigned>(16 * n, 1, 0, 4e9));
  unsigned* out = memory.shared<unsigned>(n);
  measure_groups(out, n, 0, n, 64, [=](int i) {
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

void sobel_bytes() {
  const int n = pick(50, 3000, 12000);
  arrays memory;
  const auto* in = memory.shared(random_values<std::uint8_t>(n * n, 1, 0, 256));
  auto* out = memory.shared<std::uint8_t>(n * n);
  measure_tiles(out, n * n, 0, n, 16, [=](int y, int x) {
    if (x < 1 || y < 1 || x > n - 2 || y > n - 2) return;
    const auto at = [&](int dy, int dx) -> int { return in[(y + dy) * n + x + dx]; };
    const int across = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    const int down = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    out[y * n + x] = sycl::min(255, int(sycl::abs(across) + sycl::abs(down)));
  });
}

void nearest_few() {
  constexpr int few = 8;
  const int n = pick(100, 8192, 200000), candidates = pick(40, 300, 300);
  arrays memory;
  const float* places = memory.shared(random_values<float>(n + candidates, 1));
  float* out = memory.shared<float>(n);
  measure_range(out, n, 1e-6, n, [=](std::size_t i) {
    float best[few];
    for (float& distance : best) distance = 9;
    for (int c = 0; c < candidates; ++c) {
      const float distance = sycl::fabs(places[i] - places[n + c]);
      if (distance >= best[few - 1]) continue;
      int slot = few - 1;
      for (; slot > 0 && best[slot - 1] > distance; --slot) best[slot] = best[slot - 1];
      best[slot] = distance;
    }
    out[i] = best[few - 1] + best[0];
  });
}

void grid_stride_axpy() {
  const int n = pick(100000, 16000000, 256000000);
  arrays memory;
  const float* x = memory.shared(random_values<float>(n, 1));
  const float* y = memory.shared(random_values<float>(n, 2));
  float* out = memory.shared<float>(n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(covering(pick(4, 256, 2048) * group_size), [=](sycl::nd_item<1> item) {
      for (int i = item.get_global_id(0); i < n; i += item.get_global_range(0))
        out[i] = 2 * x[i] + y[i];
    });
  });
  check_items(out, n, 1e-6, n, [&](int i) { out[i] = 2 * x[i] + y[i]; });
}

void warp_sum() {
  const std::size_t n = pick(100000, 16000000, 256000000);
  const auto values = random_values<int>(n, 1, 0, 8);
  arrays memory;
  const int* in = memory.input(values);
  int* total = memory.output<int>(1);
  measure_kernel([&](sycl::queue& q) {
    q.memset(total, 0, sizeof(int));
    q.parallel_for(covering(pick(4, 1024, 2048) * group_size),
                   [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
                     int sum = 0;
                     for (std::size_t i = item.get_global_id(0); i < n;
                          i += item.get_global_range(0))
                       sum += in[i];
                     for (int by = 16; by > 0; by /= 2)
                       sum += sycl::shift_group_left(item.get_sub_group(), sum, by);
                     if (item.get_local_id(0) % 32 == 0) device_atomic<int>(*total) += sum;
                   });
  });
  check(download(total, 1),
        [&](std::size_t) { return std::accumulate(values.begin(), values.end(), 0); });
}

void statistics() {
  const std::size_t n = pick(1000, 2000000, 64000000);
  const auto values = random_values<float>(n, 1);
  arrays memory;
  const float* in = memory.input(values);
  float* out = memory.output<float>(3);
  const sycl::property_list afresh{sycl::property::reduction::initialize_to_identity()};
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(n), sycl::reduction(out, sycl::minimum<float>(), afresh),
                   sycl::reduction(out + 1, sycl::maximum<float>(), afresh),
                   sycl::reduction(out + 2, sycl::plus<float>(), afresh),
                   [=](sycl::id<1> i, auto& least, auto& most, auto& sum) {
                     least.combine(in[i]);
                     most.combine(in[i]);
                     sum += in[i];
                   });
  });
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const std::array<double, 3> want = {*least, *most,
                                      std::accumulate(values.begin(), values.end(), 0.0)};
  check(download(out, 3), [&](std::size_t i) { return want[i]; }, {1e-3});
}

void deposit_charge() {
  const int n = pick(1000, 500000, 16000000), cells = pick(16, 512, 512);
  arrays memory;
  const float* place = memory.shared(random_values<float>(n, 1, 0, cells - 2));
  float* grid = memory.shared<float>(cells);
  const auto deposit = [=](int i, auto add) {
    const int cell = static_cast<int>(place[i]);
    add(grid[cell], cell + 1 - place[i]);
    add(grid[cell + 1], place[i] - cell);
  };
  measure_kernel([&](sycl::queue& q) {
    q.memset(grid, 0, cells * sizeof(float));
    q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
      deposit(i[0], [](float& sum, float charge) { device_atomic<float>(sum) += charge; });
    });
  });
  check_items(grid, cells, 1e-3, n,
              [&](int i) { deposit(i, [](float& sum, float charge) { sum += charge; }); });
}

void bitonic_sort() {
  const unsigned n = pick(1 << 9, 1 << 17, 1 << 22);
  auto values = random_values<int>(n, 1, 0, 1e9);
  arrays memory;
  const int* in = memory.input(values);
  int* keys = memory.output<int>(n);
  measure_kernel([&](sycl::queue& q) {
    q.memcpy(keys, in, n * sizeof(int));
    for (unsigned run = 2; run <= n; run *= 2)
      for (unsigned gap = run / 2; gap > 0; gap /= 2)
        q.parallel_for(covering(n), [=](sycl::nd_item<1> item) {
          const unsigned i = item.get_global_id(0), partner = i ^ gap;
          if (partner <= i) return;
          const int own = keys[i], other = keys[partner];
          if ((own > other) == ((i & run) == 0)) {
            keys[i] = other;
            keys[partner] = own;
          }
        });
  });
  std::sort(values.begin(), values.end());
  check(download(keys, n), [&](std::size_t i) { return values[i]; });
}

void fourier_stages() {
  const int n = pick(1 << 8, 1 << 18, 1 << 23);
  arrays memory;
  const float* signal = memory.shared(random_values<float>(2 * n, 1, -1, 1));
  float* work = memory.shared<float>(4 * n);
  const auto butterfly = [=](const sycl::float2* in, sycl::float2* out, int span, int i) {
    const int k = i & (span - 1);
    const float angle = -3.14159265f * k / span, c = sycl::cos(angle), s = sycl::sin(angle);
    const sycl::float2 a = in[i], b = in[i + n / 2];
    const sycl::float2 turned(b.x() * c - b.y() * s, b.x() * s + b.y() * c);
    out[2 * i - k] = (a + turned) * 0.7071f;
    out[2 * i - k + span] = (a - turned) * 0.7071f;
  };
  const auto for_stages = [&](auto run) {
    const auto* in = reinterpret_cast<const sycl::float2*>(signal);
    for (int span = 1, side = 0; span < n; span *= 2, side ^= 1) {
      sycl::float2* out = reinterpret_cast<sycl::float2*>(work) + side * n;
      run(in, out, span);
      in = out;
    }
  };
  measure_kernel([&](sycl::queue& q) {
    for_stages([&](const sycl::float2* in, sycl::float2* out, int span) {
      q.parallel_for(sycl::range<1>(n / 2), [=](sycl::id<1> i) { butterfly(in, out, span, i[0]); });
    });
  });
  check_against_host(work, 4 * n, {1e-4}, [&] {
    for_stages([&](const sycl::float2* in, sycl::float2* out, int span) {
      for (int i = 0; i < n / 2; ++i) butterfly(in, out, span, i);
    });
  });
}

void breadth_first() {
  const int n = pick(500, 200000, 4000000), levels = 12;
  std::vector<int> offsets(n + 1);
  for (int i = 0; i < n; ++i) offsets[i + 1] = offsets[i] + 2 + noise(i, 1) % 12;
  arrays memory;
  const int* first = memory.shared(offsets);
  const int* edges = memory.shared(random_values<int>(offsets[n], 2, 0, n));
  int* depth = memory.shared<int>(n);
  const auto visit = [=](int node, int level) {
    if (depth[node] != level) return;
    for (int e = first[node]; e < first[node + 1]; ++e)
      if (depth[edges[e]] == 0) depth[edges[e]] = level + 1;
  };
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { depth[i] = i[0] == 0; });
    for (int level = 1; level <= levels; ++level)
      q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { visit(i[0], level); });
  });
  check_against_host(depth, n, {}, [&] {
    depth[0] = 1;
    for (int level = 1; level <= levels; ++level)
      for (int node = 0; node < n; ++node) visit(node, level);
  });
}

void wavefront() {
  const int n = pick(30, 1000, 4000);
  arrays memory;
  const char* text = memory.shared(random_values<char>(2 * n, 1, 0, 4));
  int* score = memory.shared<int>(n * n);
  const auto cell = [=](int row, int column) {
    const int i = row * n + column, match = text[row] == text[n + column] ? 2 : -1;
    score[i] = sycl::max(sycl::max(0, score[i - n - 1] + match),
                         sycl::max(score[i - 1], score[i - n]) - 1);
  };
  measure_kernel([&](sycl::queue& q) {
    for (int diagonal = 2; diagonal <= 2 * n - 2; ++diagonal) {
      const int top = std::max(1, diagonal - n + 1), count = std::min(n, diagonal) - top;
      q.parallel_for(sycl::range<1>(count),
                     [=](sycl::id<1> i) { cell(top + i[0], diagonal - top - i[0]); });
    }
  });
  check_items(score, n * n, 0, (n - 1) * (n - 1),
              [&](int i) { cell(1 + i / (n - 1), 1 + i % (n - 1)); });
}

void column_major() {
  const int n = pick(50, 2000, 8000);
  arrays memory;
  const float* in = memory.shared(random_values<float>(n * n, 1));
  float* out = memory.shared<float>(n * n);
  const auto smooth = [=](int x, int y) {
    const int i = y * n + x;
    out[i] = x > 0 && y > 0 ? 0.5f * in[i] + 0.25f * (in[i - 1] + in[i - n]) : in[i];
  };
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<2>(n, n), [=](sycl::id<2> i) { smooth(i[0], i[1]); });
  });
  check_items(out, n * n, 1e-6, n * n, [&](int i) { smooth(i % n, i / n); });
}

}  // namespace

benchmarks application_benchmarks() {
  return {{"matrix_vector", matrix_vector},
          {"rank_update", rank_update},
          {"matmul_groups", matmul_groups},
          {"k_means", k_means},
          {"lennard_jones", lennard_jones},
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
          {"grid_stride_axpy", grid_stride_axpy},
          {"warp_sum", warp_sum},
          {"statistics", statistics},
          {"deposit_charge", deposit_charge},
          {"bitonic_sort", bitonic_sort},
          {"fourier_stages", fourier_stages},
          {"breadth_first", breadth_first},
          {"wavefront", wavefront},
          {"column_major", column_major}};
}

}  // namespace bench
