#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <sycl/sycl.hpp>

#include "../common/problems.hpp"

#define BENCH_KERNEL

namespace bench {

namespace math = sycl;

// In order.
sycl::queue& queue();

benchmarks range_benchmarks();
benchmarks nd_range_benchmarks();
benchmarks application_benchmarks();
benchmarks portable_benchmarks();

// Device memory that lives to the end of a benchmark.
class arrays {
 public:
  arrays() = default;
  arrays(const arrays&) = delete;
  ~arrays() {
    for (void* memory : allocations_) sycl::free(memory, queue());
  }

  // Starts with values that no check accepts.
  template <typename T>
  T* output(std::size_t count) {
    T* memory = sycl::malloc_device<T>(count, queue());
    if (memory == nullptr) throw std::bad_alloc();
    allocations_.push_back(memory);
    queue().memset(memory, 0xff, count * sizeof(T)).wait();
    return memory;
  }

  template <typename T>
  T* input(const std::vector<T>& values) {
    T* memory = output<T>(values.size());
    queue().memcpy(memory, values.data(), values.size() * sizeof(T)).wait();
    return memory;
  }

  // The host can use these too. They start as zeros, or as `values`.
  template <typename T>
  T* shared(std::size_t count) {
    return shared(std::vector<T>(count));
  }

  template <typename T>
  T* shared(const std::vector<T>& values) {
    T* memory = sycl::aligned_alloc_shared<T>(64, values.size(), queue());
    if (memory == nullptr) throw std::bad_alloc();
    allocations_.push_back(memory);
    queue().memcpy(memory, values.data(), values.size() * sizeof(T)).wait();
    return memory;
  }

 private:
  std::vector<void*> allocations_;
};

template <typename T>
std::vector<T> download(const T* memory, std::size_t count) {
  std::vector<T> values(count);
  queue().memcpy(values.data(), memory, count * sizeof(T)).wait();
  return values;
}

template <typename T, int Dimensions>
std::vector<T> download(sycl::buffer<T, Dimensions>& buffer) {
  const sycl::host_accessor values(buffer, sycl::read_only);
  return {values.get_pointer(), values.get_pointer() + buffer.size()};
}

template <typename Submit>
void measure_kernel(Submit submit) {
  measure([&] {
    submit(queue());
    queue().wait_and_throw();
  });
}

template <typename Launch>
void measure_launches(Launch launch) {
  measure_kernel([&](sycl::queue&) { launch(); });
}

// Whole groups that cover `items`, as a port from CUDA launches them.
inline sycl::nd_range<1> covering(std::size_t items, std::size_t group = group_size) {
  return {sycl::range<1>((items + group - 1) / group * group), sycl::range<1>(group)};
}

inline sycl::nd_range<2> covering(int rows, int columns, int side) {
  const auto up = [&](int count) { return (count + side - 1) / side * side; };
  return {sycl::range<2>(up(rows), up(columns)), sycl::range<2>(side, side)};
}

template <typename Body, typename... Arguments>
void launch_range(int items, Body body, Arguments... arguments) {
  queue().parallel_for(sycl::range<1>(items), [=](sycl::id<1> i) { body(i[0], arguments...); });
}

template <typename Body>
void launch_groups(int items, int group, Body body) {
  queue().parallel_for(covering(items, group), [=](sycl::nd_item<1> item) {
    const int i = item.get_group(0) * item.get_local_range(0) + item.get_local_id(0);
    if (i < items) body(i);
  });
}

template <typename Body>
void launch_tiles(int n, int side, Body body) {
  queue().parallel_for(covering(n, n, side), [=](sycl::nd_item<2> item) {
    const int y = item.get_global_id(0), x = item.get_global_id(1);
    if (y < n && x < n) body(y, x);
  });
}

}  // namespace bench
