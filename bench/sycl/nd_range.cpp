// Kernels that use work-groups.
#include "support.hpp"

namespace bench {
namespace {

sycl::nd_range<1> in_groups(std::size_t items) {
  return {sycl::range<1>(items), sycl::range<1>(group_size)};
}

void tree_sum() {
  const sum_problem<float> p;
  arrays memory;
  const float* in = memory.input(p.in);
  float* out = memory.output<float>(p.n / group_size);
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<float, 1> sums(sycl::range<1>(group_size), h);
      h.parallel_for(in_groups(p.n), [=](sycl::nd_item<1> item) {
        const unsigned own = item.get_local_id(0);
        sums[own] = in[item.get_global_id(0)];
        for (unsigned stride = item.get_local_range(0) / 2; stride > 0; stride /= 2) {
          sycl::group_barrier(item.get_group());
          if (own < stride) sums[own] += sums[own + stride];
        }
        if (own == 0) out[item.get_group(0)] = sums[0];
      });
    });
  });
  p.verify_sums(download(out, p.n / group_size));
}

void matmul_tiled() {
  constexpr int tile = matmul_problem::tile;
  const matmul_problem p;
  const int n = p.n;
  const sycl::range<2> size(n, n), tile_size(tile, tile);
  sycl::buffer<float, 2> a_buffer(p.a.data(), size), b_buffer(p.b.data(), size), out_buffer(size);
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::accessor a(a_buffer, h, sycl::read_only), b(b_buffer, h, sycl::read_only);
      const sycl::accessor out(out_buffer, h, sycl::write_only, sycl::no_init);
      const sycl::local_accessor<float, 2> a_tile(tile_size, h), b_tile(tile_size, h);
      h.parallel_for(sycl::nd_range<2>(size, tile_size), [=](sycl::nd_item<2> item) {
        const int row = item.get_global_id(0), column = item.get_global_id(1);
        const int y = item.get_local_id(0), x = item.get_local_id(1);
        float sum = 0;
        for (int start = 0; start < n; start += tile) {
          a_tile[y][x] = a[row][start + x];
          b_tile[y][x] = b[start + y][column];
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
          sycl::group_barrier(item.get_group());
        }
        out[row][column] = sum;
      });
    });
  });
  p.verify(download(out_buffer));
}

void transpose() {
  constexpr unsigned tile = image_problem::tile, rows = image_problem::tile_rows;
  const image_problem p;
  const unsigned n = p.n;
  arrays memory;
  const float* in = memory.input(p.in);
  float* out = memory.output<float>(p.in.size());
  const sycl::nd_range<2> space(sycl::range<2>(n / tile * rows, n), sycl::range<2>(rows, tile));
  measure_kernel([&](sycl::queue& q) {
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<float, 1> held(sycl::range<1>(tile * (tile + 1)), h);
      h.parallel_for(space, [=](sycl::nd_item<2> item) {
        const unsigned top = item.get_group(0) * tile, left = item.get_group(1) * tile;
        const unsigned y = item.get_local_id(0), x = item.get_local_id(1);
        for (unsigned j = 0; j < tile; j += rows)
          held[(y + j) * (tile + 1) + x] = in[(top + y + j) * n + left + x];
        item.barrier(sycl::access::fence_space::local_space);
        for (unsigned j = 0; j < tile; j += rows)
          out[(left + y + j) * n + top + x] = held[x * (tile + 1) + y + j];
      });
    });
  });
  p.verify_transpose(download(out, p.in.size()));
}

void stencil_3d() {
  const stencil_3d_problem p;
  const int n = p.n;
  arrays memory;
  const double* in = memory.input(p.in);
  double* out = memory.output<double>(p.in.size());
  const sycl::nd_range<3> space(sycl::range<3>(n, n, n), sycl::range<3>(2, 4, 32));
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(space, [=](sycl::nd_item<3> item) {
      const int z = item.get_global_id(0), y = item.get_global_id(1), x = item.get_global_id(2);
      const int i = (z * n + y) * n + x;
      if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1)
        out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] +
                                      in[i - n * n] + in[i + n * n]);
      else
        out[i] = in[i];
    });
  });
  p.verify(download(out, p.in.size()));
}

void histogram_local() {
  using local_counter =
      sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                       sycl::access::address_space::local_space>;
  using global_counter =
      sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                       sycl::access::address_space::global_space>;
  const histogram_problem p{group_size};
  const unsigned n = p.n;
  arrays memory;
  const unsigned* in = memory.input(p.in);
  unsigned* out = memory.output<unsigned>(p.bins);
  measure_kernel([&](sycl::queue& q) {
    q.memset(out, 0, p.bins * sizeof(unsigned));
    q.submit([&](sycl::handler& h) {
      const sycl::local_accessor<unsigned, 1> counts(sycl::range<1>(p.bins), h);
      h.parallel_for(in_groups(n / p.items_per_work_item), [=](sycl::nd_item<1> item) {
        const unsigned own = item.get_local_id(0), stride = item.get_global_range(0);
        counts[own] = 0;
        sycl::group_barrier(item.get_group());
        for (unsigned i = item.get_global_id(0); i < n; i += stride)
          local_counter(counts[in[i]]).fetch_add(1);
        sycl::group_barrier(item.get_group());
        global_counter(out[own]).fetch_add(counts[own]);
      });
    });
  });
  p.verify(download(out, p.bins));
}

void group_reduce() {
  const sum_problem<float> p;
  arrays memory;
  const float* in = memory.input(p.in);
  float* out = memory.output<float>(p.n / group_size);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(in_groups(p.n), [=](sycl::nd_item<1> item) {
      const sycl::group<1> group = item.get_group();
      const float sum = sycl::reduce_over_group(group, in[item.get_global_id(0)], sycl::plus<>());
      if (group.leader()) out[group.get_group_linear_id()] = sum;
    });
  });
  p.verify_sums(download(out, p.n / group_size));
}

void group_scan() {
  const sum_problem<int> p;
  arrays memory;
  const int* in = memory.input(p.in);
  int* out = memory.output<int>(p.n);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(in_groups(p.n), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_linear_id();
      out[i] = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<int>());
    });
  });
  p.verify_group_scan(download(out, p.n));
}

void shuffle_sum() {
  const sum_problem<float> p;
  arrays memory;
  const float* in = memory.input(p.in);
  float* out = memory.output<float>(p.n / shuffle_lanes);
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(in_groups(p.n), [=](sycl::nd_item<1> item) {
      const sycl::sub_group lanes = item.get_sub_group();
      const int i = item.get_global_id(0);
      float sum = in[i];
      for (int mask = shuffle_lanes / 2; mask > 0; mask /= 2)
        sum += sycl::permute_group_by_xor(lanes, sum, mask);
      if (lanes.get_local_linear_id() % shuffle_lanes == 0) out[i / shuffle_lanes] = sum;
    });
  });
  p.verify_sums(download(out, p.n / shuffle_lanes));
}

}  // namespace

benchmarks nd_range_benchmarks() {
  return {{"tree_sum", tree_sum},
          {"matmul_tiled", matmul_tiled},
          {"transpose", transpose},
          {"stencil_3d", stencil_3d},
          {"histogram_local", histogram_local},
          {"group_reduce", group_reduce},
          {"group_scan", group_scan},
          {"shuffle_sum", shuffle_sum}};
}

}  // namespace bench
