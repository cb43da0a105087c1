// A cuBLAS call in a host task, between two kernels, all on one buffer's device memory.
//
//   spoke++ -O2 -I/usr/local/cuda/include cublas.cpp -L/usr/local/cuda/lib64 -lcublas -o cublas
#include <cstdio>
#include <stdexcept>

#include <cublas_v2.h>
#include <sycl/sycl.hpp>

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
constexpr int count = 1 << 20;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

}  // namespace

int main() try {
  sycl::queue queue([](const sycl::device& each) { return each.get_backend() == cuda ? 1 : -1; },
                    [](const sycl::exception_list& errors) {
                      for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
                    });
  sycl::buffer<float> buffer(count);
  cublasHandle_t library = nullptr;

  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands, sycl::write_only, sycl::no_init);
    commands.parallel_for(count, [=](std::size_t i) { values[i] = static_cast<float>(i); });
  });
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands);
    // The queue's CUcontext is current in the task, which ends when its stream's work does.
    commands.host_task([values, &library](sycl::interop_handle handle) {
      const float factor = 3;
      check(cublasCreate(&library));
      check(cublasSetStream(library, handle.get_native_queue<cuda>()));
      check(cublasSscal(library, count, &factor,
                        reinterpret_cast<float*>(handle.get_native_mem<cuda>(values)), 1));
    });
  });
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(buffer, commands);
    commands.parallel_for(count, [=](std::size_t i) { values[i] += 1; });
  });
  queue.wait_and_throw();
  check(cublasDestroy(library));

  const sycl::host_accessor values(buffer, sycl::read_only);
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += values[i] != static_cast<float>(3 * i + 1);
  std::printf("%d of %d results are wrong.\n", wrong, count);
  return wrong != 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
