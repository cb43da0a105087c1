// A SYCL context over the primary CUDA contexts of its devices.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "backend/context.hpp"
#include "backends/cuda/stream_resources.hpp"

namespace spoke::cuda {

class context final : public backend::context {
 public:
  explicit context(std::span<backend::device* const> devices);

  void* allocate(backend::device* owner, backend::memory_kind kind, std::size_t bytes,
                 std::size_t alignment) override;
  void release(backend::device* owner, backend::memory_kind kind, void* memory,
               std::size_t bytes) noexcept override;
  std::unique_ptr<backend::kernel> load(backend::device& owner, const compile_request& request,
                                        const compiled_kernel& compiled,
                                        const std::filesystem::path& file) override;
  std::unique_ptr<backend::stream> create_stream(backend::device& owner) override;

 private:
  device& device_for(backend::device* owner);

  result_pages results_;
  std::deque<device_resources> devices_;
  std::mutex mutex_;
  std::unordered_map<void*, void*> padded_;  // from an aligned address to the driver's
};

}  // namespace spoke::cuda
