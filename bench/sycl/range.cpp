// Kernels over a plain range.
#include "support.hpp"

namespace bench {
namespace {

void copy() {
  const copy_problem p;
  arrays memory;
  const float* in = memory.input(p.in);
  float* out = memory.output<float>(p.n);
  measure_kernel(
      [&](sycl::queue& q) { q.parallel_for(p.n, [=](sycl::id<1> i) { out[i] = in[i]; }); });
  p.verify(download(out, p.n));
}

void triad() {
  const triad_problem p;
  arrays memory;
  const double *a = memory.input(p.a), *b = memory.input(p.b);
  double* out = memory.output<double>(p.n);
  const double scalar = p.scalar;
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) { out[i] = a[i] + scalar * b[i]; });
  });
  p.verify(download(out, p.n));
}

void vector_add() {
  const vector_add_problem p;
  sycl::buffer<float> a_buffer(p.a.data(), p.n), b_buffer(p.b.data(), p.n), out_buffer(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor a(a_buffer, h, sycl::read_only), b(b_buffer, h, sycl::read_only);
      const sycl::accessor out(out_buffer, h, sycl::write_only, sycl::no_init);
      h.parallel_for(sycl::range<1>(p.n), [=](sycl::item<1> i) { out[i] = a[i] + b[i]; });
    });
  });
  p.verify(download(out_buffer));
}

void dot() {
  const dot_problem p;
  arrays memory;
  const double *a = memory.input(p.a), *b = memory.input(p.b);
  double* out = memory.output<double>(1);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(p.n),
                   sycl::reduction(out, sycl::plus<double>(),
                                   sycl::property::reduction::initialize_to_identity()),
                   [=](sycl::id<1> i, auto& sum) { sum += a[i] * b[i]; });
  });
  p.verify(download(out, 1));
}

void matmul_naive() {
  const matmul_problem p;
  const int n = p.n;
  arrays memory;
  const float *a = memory.input(p.a), *b = memory.input(p.b);
  float* out = memory.output<float>(p.a.size());
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<2>(n, n), [=](sycl::id<2> index) {
      const int row = index[0], column = index[1];
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      out[row * n + column] = sum;
    });
  });
  p.verify(download(out, p.a.size()));
}

void stencil_2d() {
  const image_problem p;
  const std::size_t n = p.n;
  const sycl::range<2> size(n, n);
  sycl::buffer<float, 2> in_buffer(p.in.data(), size), out_buffer(size);
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor in(in_buffer, h, sycl::read_only);
      const sycl::accessor out(out_buffer, h, sycl::write_only, sycl::no_init);
      h.parallel_for(size, [=](sycl::item<2> item) {
        const std::size_t y = item[0], x = item[1];
        if (y == 0 || x == 0 || y == n - 1 || x == n - 1)
          out[y][x] = in[y][x];
        else
          out[y][x] = 0.2f * (in[y][x] + in[y][x - 1] + in[y][x + 1] + in[y - 1][x] + in[y + 1][x]);
      });
    });
  });
  p.verify_stencil(download(out_buffer));
}

void convolution() {
  constexpr int radius = image_problem::radius, taps = image_problem::taps;
  const image_problem p;
  const int n = p.n;
  arrays memory;
  const float *in = memory.input(p.in), *weights = memory.input(p.weights);
  float* out = memory.output<float>(p.in.size());
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<2>(n, n), [=](sycl::id<2> index) {
      const int y = index[0], x = index[1];
      float sum = 0;
      for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
          sum += weights[(dy + radius) * taps + dx + radius] *
                 in[sycl::clamp(y + dy, 0, n - 1) * n + sycl::clamp(x + dx, 0, n - 1)];
      out[y * n + x] = sum;
    });
  });
  p.verify_convolution(download(out, p.in.size()));
}

float normal_distribution(float d) { return 0.5f + 0.5f * sycl::erf(d * 0.70710678f); }

void black_scholes() {
  constexpr float rate = black_scholes_problem::rate;
  constexpr float volatility = black_scholes_problem::volatility;
  const black_scholes_problem p;
  arrays memory;
  const float *price = memory.input(p.price), *strike = memory.input(p.strike),
              *years = memory.input(p.years);
  float *calls = memory.output<float>(p.n), *puts = memory.output<float>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) {
      const float s = price[i], x = strike[i], t = years[i];
      const float spread = volatility * sycl::sqrt(t);
      const float d = (sycl::log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
      const float discounted = x * sycl::exp(-rate * t);
      const float call = s * normal_distribution(d) - discounted * normal_distribution(d - spread);
      calls[i] = call;
      puts[i] = call - s + discounted;
    });
  });
  p.verify(download(calls, p.n), download(puts, p.n));
}

void nbody() {
  const nbody_problem p;
  const int n = p.n;
  arrays memory;
  const body* bodies = memory.input(p.bodies);
  float* out = memory.output<float>(3 * n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> index) {
      const int i = index[0];
      const body own = bodies[i];
      float ax = 0, ay = 0, az = 0;
      for (int j = 0; j < n; ++j) {
        const body other = bodies[j];
        const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + nbody_problem::softening);
        const float pull = other.mass * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      out[3 * i] = ax;
      out[3 * i + 1] = ay;
      out[3 * i + 2] = az;
    });
  });
  p.verify(download(out, 3 * n));
}

void mandelbrot() {
  const mandelbrot_problem p;
  const int n = p.n, limit = p.limit;
  sycl::buffer<int, 2> out_buffer(sycl::range<2>(n, n));
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor out(out_buffer, h, sycl::write_only, sycl::no_init);
      h.parallel_for(out_buffer.get_range(), [=](sycl::id<2> index) {
        const int row = index[0], column = index[1];
        const float re = -2 + 3.0f * column / n, im = -1.5f + 3.0f * row / n;
        float x = 0, y = 0;
        int steps = 0;
        while (steps < limit && x * x + y * y <= 4) {
          const float next_x = x * x - y * y + re;
          y = 2 * x * y + im;
          x = next_x;
          ++steps;
        }
        out[index] = steps;
      });
    });
  });
  p.verify(download(out_buffer));
}

void binary_search() {
  const binary_search_problem p;
  const int size = p.size;
  arrays memory;
  const int *sorted = memory.input(p.sorted), *keys = memory.input(p.keys);
  int* out = memory.output<int>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) {
      const int key = keys[i];
      int low = 0, high = size;
      while (low < high) {
        const int middle = low + (high - low) / 2;
        if (sorted[middle] < key)
          low = middle + 1;
        else
          high = middle;
      }
      out[i] = low;
    });
  });
  p.verify(download(out, p.n));
}

void collatz() {
  const collatz_problem p;
  arrays memory;
  unsigned* out = memory.output<unsigned>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(p.n, [=](auto i) {
      unsigned steps = 0;
      for (std::uint64_t value = i + 1; value != 1; ++steps)
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
      out[i] = steps;
    });
  });
  p.verify(download(out, p.n));
}

void spmv() {
  const spmv_problem p;
  arrays memory;
  const int *row_starts = memory.input(p.row_starts), *columns = memory.input(p.columns);
  const double *values = memory.input(p.values), *x = memory.input(p.x);
  double* out = memory.output<double>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> index) {
      const std::size_t row = index[0];
      double sum = 0;
      for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
      out[row] = sum;
    });
  });
  p.verify(download(out, p.n));
}

void histogram_global() {
  const histogram_problem p{65536};
  arrays memory;
  const unsigned* in = memory.input(p.in);
  unsigned* out = memory.output<unsigned>(p.bins);
  measure_kernel([&](sycl::queue& q) {
    q.memset(out, 0, p.bins * sizeof(unsigned));
    q.parallel_for(sycl::range<1>(p.n), [=](sycl::id<1> i) {
      sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>(
          out[in[i]])
          .fetch_add(1);
    });
  });
  p.verify(download(out, p.bins));
}

}  // namespace

benchmarks range_benchmarks() {
  return {{"copy", copy},
          {"triad", triad},
          {"vector_add", vector_add},
          {"dot", dot},
          {"matmul_naive", matmul_naive},
          {"stencil_2d", stencil_2d},
          {"convolution", convolution},
          {"black_scholes", black_scholes},
          {"nbody", nbody},
          {"mandelbrot", mandelbrot},
          {"binary_search", binary_search},
          {"collatz", collatz},
          {"spmv", spmv},
          {"histogram_global", histogram_global}};
}

}  // namespace bench
