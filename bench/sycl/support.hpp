#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include <sycl/sycl.hpp>

#include "../common/problems.hpp"

namespace bench {

// In order.
sycl::queue& queue();

benchmarks range_benchmarks();
benchmarks nd_range_benchmarks();
benchmarks application_benchmarks();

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

}  // namespace bench
