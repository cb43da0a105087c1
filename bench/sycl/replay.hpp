// For kernels whose check is the same C++ run by the host, one index after another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "support.hpp"

namespace bench {

// Whole groups that cover `items`, as a port from CUDA launches them.
inline sycl::nd_range<1> covering(std::size_t items, std::size_t group = group_size) {
  return {sycl::range<1>((items + group - 1) / group * group), sycl::range<1>(group)};
}

inline sycl::nd_range<2> covering(int rows, int columns, int side) {
  const auto up = [&](int count) { return (count + side - 1) / side * side; };
  return {sycl::range<2>(up(rows), up(columns)), sycl::range<2>(side, side)};
}

// Compares `out`, in shared memory, with what `on_host` then writes there.
template <typename T, typename OnHost>
void check_against_host(T* out, std::size_t count, tolerance allowed, OnHost on_host) {
  const std::vector<T> found(out, out + count);
  std::fill_n(out, count, T{});
  on_host();
  check(found, [&](std::size_t i) { return out[i]; }, allowed);
}

template <typename T, typename Body>
void check_items(T* out, std::size_t count, double error, int items, Body body) {
  check_against_host(out, count, {error}, [&] {
    for (int i = 0; i < items; ++i) body(i);
  });
}

template <typename T, typename Body>
void measure_range(T* out, std::size_t count, double error, int items, Body body) {
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(sycl::range<1>(items), [=](sycl::id<1> i) { body(i[0]); });
  });
  check_items(out, count, error, items, body);
}

template <typename T, typename Body>
void measure_groups(T* out, std::size_t count, double error, int items, int group, Body body) {
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(covering(items, group), [=](sycl::nd_item<1> item) {
      const int i = item.get_group(0) * item.get_local_range(0) + item.get_local_id(0);
      if (i < items) body(i);
    });
  });
  check_items(out, count, error, items, body);
}

template <typename T, typename Body>
void measure_tiles(T* out, std::size_t count, double error, int n, int side, Body body) {
  measure_kernel([&](sycl::queue& q) {
    q.parallel_for(covering(n, n, side), [=](sycl::nd_item<2> item) {
      const int y = item.get_global_id(0), x = item.get_global_id(1);
      if (y < n && x < n) body(y, x);
    });
  });
  check_items(out, count, error, n * n, [&](int i) { body(i / n, i % n); });
}

}  // namespace bench
