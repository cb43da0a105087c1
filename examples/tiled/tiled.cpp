// A matrix product in which each work-group shares tiles through local memory.
#include <sycl/sycl.hpp>

constexpr std::size_t tile = 16;

// The matrices are n by n, and n is a multiple of the tile.
void multiply(sycl::queue& queue, const float* a, const float* b, float* c, std::size_t n) {
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<float, 2> a_tile({tile, tile}, commands);
    const sycl::local_accessor<float, 2> b_tile({tile, tile}, commands);
    commands.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (std::size_t start = 0; start < n; start += tile) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (std::size_t k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[row * n + column] = sum;
    });
  });
}

int main() {
  constexpr std::size_t n = 128;
  sycl::queue queue{sycl::property::queue::in_order()};
  float* const memory = sycl::malloc_device<float>(3 * n * n, queue);
  float *a = memory, *b = a + n * n, *c = b + n * n;
  queue.parallel_for(n * n, [=](std::size_t i) {
    a[i] = i % n;
    b[i] = i % 3;
  });
  multiply(queue, a, b, c, n);

  float corner = 0;
  queue.copy(c + n * n - 1, &corner, 1).wait();
  sycl::free(memory, queue);
  std::cout << "The last element is " << corner << '\n';
}
