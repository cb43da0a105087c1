// A SYCL context over the primary CUDA contexts of its devices, or over one of the user's.
#pragma once

#include <deque>

#include "backend/interop.hpp"
#include "backend/padded_allocations.hpp"
#include "backends/cuda/block_pool.hpp"
#include "backends/cuda/stream_resources.hpp"

namespace spoke::cuda {

class context final : public backend::context, public backend::context_interop {
 public:
  explicit context(std::span<backend::device* const> devices, context_handle adopted = nullptr);

  void* allocate(backend::device* owner, backend::memory_kind kind, std::size_t bytes,
                 std::size_t alignment) override;
  void release(backend::device* owner, backend::memory_kind kind, void* memory,
               std::size_t bytes) noexcept override;
  std::unique_ptr<backend::kernel> load(backend::device& owner, const compile_request& request,
                                        const compiled_kernel& compiled,
                                        const std::filesystem::path& file) override;
  std::unique_ptr<backend::stream> create_stream(backend::device& owner) override;

  // In interop.cpp.
  std::vector<backend::handle> context_handles() override;
  backend::adopted_stream adopt_stream(backend::foreign passed, backend::queue_form form,
                                       backend::device* owner) override;
  std::unique_ptr<backend::native_event> adopt_event(backend::foreign passed) override;
  std::unique_ptr<backend::native_memory> adopt_memory(backend::foreign passed) override;
  std::optional<backend::foreign_allocation> find_allocation(const void* pointer) override;

 private:
  // The first for null.
  device_resources& resources_for(const backend::device* owner);
  std::optional<backend::foreign_allocation> locate(const void* pointer);

  bool is_adopted_;
  result_pages results_;
  std::deque<device_resources> devices_;
  block_pool freed_;
  backend::padded_allocations padded_;
};

}  // namespace spoke::cuda
