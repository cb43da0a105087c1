// For kernels whose check is the same C++ run by the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>
#include <vector>

#ifdef __CUDACC__
#include "../cuda/support.cuh"
#else
#include "../sycl/support.hpp"
#endif

namespace bench {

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

// The items must not depend on each other, as all the host's threads share them.
template <typename T, typename Body>
void check_separate_items(T* out, std::size_t count, double error, std::size_t items, Body body) {
  check_against_host(out, count, {error}, [&] {
    const std::size_t parts = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<std::thread> threads(parts);
    for (std::size_t part = 0; part < parts; ++part)
      threads[part] = std::thread([&, part] {
        for (std::size_t i = items * part / parts; i < items * (part + 1) / parts; ++i) body(i);
      });
    for (std::thread& each : threads) each.join();
  });
}

template <typename T, typename Body>
void measure_range(T* out, std::size_t count, double error, int items, Body body) {
  measure_launches([&] { launch_range(items, body); });
  check_separate_items(out, count, error, items, body);
}

template <typename T, typename Body>
void measure_groups(T* out, std::size_t count, double error, int items, int group, Body body) {
  measure_launches([&] { launch_groups(items, group, body); });
  check_separate_items(out, count, error, items, body);
}

template <typename T, typename Body>
void measure_tiles(T* out, std::size_t count, double error, int n, int side, Body body) {
  measure_launches([&] { launch_tiles(n, side, body); });
  check_separate_items(out, count, error, n * n, [&](int i) { body(i / n, i % n); });
}

}  // namespace bench
