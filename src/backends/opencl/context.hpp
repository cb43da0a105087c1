// A SYCL context over one cl_context.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "backend/context.hpp"
#include "backends/opencl/stream_resources.hpp"

namespace spoke::opencl {

class context final : public backend::context {
 public:
  explicit context(std::span<backend::device* const> devices);

  void* allocate(backend::device* owner, backend::memory_kind kind, std::size_t bytes,
                 std::size_t alignment) override;
  void release(backend::device* owner, backend::memory_kind kind, void* allocation,
               std::size_t bytes) noexcept override;
  std::unique_ptr<backend::kernel> load(backend::device& owner, const compile_request& request,
                                        const compiled_kernel& compiled,
                                        const std::filesystem::path& file) override;
  std::unique_ptr<backend::kernel> load_driver_binary(backend::device& owner,
                                                      const compile_request& request,
                                                      const compiled_kernel& kept) override;
  std::unique_ptr<backend::stream> create_stream(backend::device& owner) override;

  void give_back(std::unique_ptr<stream_resources> idle);

 private:
  native_context native_;
  std::unique_ptr<memory> memory_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<stream_resources>> idle_;
  std::unordered_map<void*, void*> padded_;  // from an aligned address to the driver's
};

}  // namespace spoke::opencl
