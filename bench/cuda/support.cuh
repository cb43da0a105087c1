#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "../common/problems.hpp"

#define BENCH_KERNEL __host__ __device__

namespace bench {

namespace math {
using ::abs, ::atan2, ::cos, ::exp, ::fabs, ::fmax, ::log, ::max, ::min, ::pow, ::sin, ::sqrt,
    ::tanh;
}

benchmarks application_benchmarks();

inline cudaDeviceProp device;
inline cudaStream_t stream;

inline void require(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

inline void wait() {
  require(cudaStreamSynchronize(stream));
  require(cudaGetLastError());
}

template <typename T>
class array {
 public:
  // Starts with values that no check accepts.
  explicit array(std::size_t count) : bytes_(count * sizeof(T)) {
    require(cudaMalloc(&memory_, bytes_));
    set_bytes(0xff);
  }
  explicit array(const std::vector<T>& values) : array(values.size()) {
    require(cudaMemcpyAsync(memory_, values.data(), bytes_, cudaMemcpyDefault, stream));
    wait();
  }
  array(const array&) = delete;
  ~array() { cudaFree(memory_); }

  operator T*() const { return memory_; }
  void set_bytes(int value) const { require(cudaMemsetAsync(memory_, value, bytes_, stream)); }

  std::vector<T> download() const {
    std::vector<T> values(bytes_ / sizeof(T));
    require(cudaMemcpyAsync(values.data(), memory_, bytes_, cudaMemcpyDefault, stream));
    wait();
    return values;
  }

 private:
  std::size_t bytes_;
  T* memory_ = nullptr;
};

// Managed memory that lives to the end of a benchmark, and starts as zeros or as `values`.
class arrays {
 public:
  arrays() = default;
  arrays(const arrays&) = delete;
  ~arrays() {
    for (void* memory : allocations_) cudaFree(memory);
  }

  template <typename T>
  T* shared(std::size_t count) {
    return shared(std::vector<T>(count));
  }

  template <typename T>
  T* shared(const std::vector<T>& values) {
    T* memory = nullptr;
    require(cudaMallocManaged(&memory, values.size() * sizeof(T)));
    allocations_.push_back(memory);
    require(cudaMemcpyAsync(memory, values.data(), values.size() * sizeof(T), cudaMemcpyDefault,
                            stream));
    wait();
    return memory;
  }

 private:
  std::vector<void*> allocations_;
};

template <typename Launch>
void measure_launches(Launch launch) {
  measure([&] {
    launch();
    wait();
  });
}

template <typename Body, typename... Arguments>
__global__ void for_items(int items, Body body, Arguments... arguments) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < items) body(i, arguments...);
}

template <typename Body>
__global__ void for_cells(int n, Body body) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
  if (y < n && x < n) body(y, x);
}

template <typename Body, typename... Arguments>
void launch_groups(int items, int group, Body body, Arguments... arguments) {
  for_items<<<(items + group - 1) / group, group, 0, stream>>>(items, body, arguments...);
}

template <typename Body, typename... Arguments>
void launch_range(int items, Body body, Arguments... arguments) {
  launch_groups(items, group_size, body, arguments...);
}

template <typename Body>
void launch_tiles(int n, int side, Body body) {
  const int blocks = (n + side - 1) / side;
  for_cells<<<dim3(blocks, blocks), dim3(side, side), 0, stream>>>(n, body);
}

}  // namespace bench
