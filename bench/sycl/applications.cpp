// Kernels as they stand in simulations and in ports from CUDA.
#include <array>
#include <cstdint>
#include <numeric>

#include "../common/portable_kernels.hpp"

namespace bench {
namespace {

template <typename T>
using device_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

void matrix_vector() {
  const matrix_vector_problem p;
  const std::size_t n = p.n;
  sycl::buffer<float, 2> a_buffer(p.a.data(), sycl::range<2>(n, n));
  sycl::buffer<float> x_buffer(p.x.data(), n), y_buffer(n);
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
  p.verify(download(y_buffer));
}

void rank_update() {
  const rank_update_problem p;
  const std::size_t n = p.n;
  sycl::buffer<double, 2> a_buffer(p.a.data(), sycl::range<2>(n, n)),
      c_buffer(sycl::range<2>(n, n));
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
  p.verify(download(c_buffer));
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

void grid_stride_axpy() {
  const strided_problem<float> p;
  const int n = p.n;
  arrays memory;
  const float* x = memory.shared(p.values);
  const float* y = memory.shared(random_values<float>(n, 2));
  float* out = memory.shared<float>(n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(covering(pick(4, 256, 2048) * group_size), [=](sycl::nd_item<1> item) {
      for (int i = item.get_global_id(0); i < n; i += item.get_global_range(0))
        out[i] = 2 * x[i] + y[i];
    });
  });
  check_separate_items(out, n, 1e-6, n, [&](int i) { out[i] = 2 * x[i] + y[i]; });
}

void warp_sum() {
  const strided_problem<int> p;
  const std::size_t n = p.n;
  arrays memory;
  const int* in = memory.input(p.values);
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
        [&](std::size_t) { return std::accumulate(p.values.begin(), p.values.end(), 0); });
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
          {"lennard_jones", lennard_jones},
          {"grid_stride_axpy", grid_stride_axpy},
          {"warp_sum", warp_sum},
          {"statistics", statistics},
          {"deposit_charge", deposit_charge},
          {"bitonic_sort", bitonic_sort},
          {"fourier_stages", fourier_stages},
          {"column_major", column_major}};
}

benchmarks portable_benchmarks() { return portable::all(); }

}  // namespace bench
