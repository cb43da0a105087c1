// The tests' own way to libcuda.so.1, which shares no declaration with the backend's.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include <sycl/backend/cuda.hpp>

namespace test {

inline void* cuda_library() {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  return library;
}

// Each argument has exactly its parameter's type.
template <typename... Arguments>
int try_cuda(const char* function, Arguments... arguments) {
  void* const address = dlsym(cuda_library(), function);
  if (address == nullptr) throw std::runtime_error(std::string("libcuda.so.1 lacks ") + function);
  return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
}

template <typename... Arguments>
void cuda(const char* function, Arguments... arguments) {
  if (const int result = try_cuda(function, arguments...))
    throw std::runtime_error(function + (" returned " + std::to_string(result)));
}

inline int count_cuda_devices() {
  int count = 0;
  if (cuda_library() != nullptr && try_cuda("cuInit", 0U) == 0) cuda("cuDeviceGetCount", &count);
  return count;
}

}  // namespace test
