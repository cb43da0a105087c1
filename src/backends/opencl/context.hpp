// A SYCL context over one cl_context.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backend/interop.hpp"
#include "backend/padded_allocations.hpp"
#include "backends/opencl/stream_resources.hpp"

namespace spoke::opencl {

class context final : public backend::context, public backend::context_interop {
 public:
  // Without `adopted`, it makes a cl_context.
  explicit context(std::span<backend::device* const> devices, owned<cl_context> adopted = {});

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

  // In context_interop.cpp.
  std::vector<backend::handle> context_handles() override;
  backend::adopted_stream adopt_stream(backend::foreign passed, backend::queue_form form,
                                       backend::device* owner) override;
  std::unique_ptr<backend::native_event> adopt_event(backend::foreign passed) override;
  std::unique_ptr<backend::host_event> create_host_event() override;
  std::unique_ptr<backend::native_memory> adopt_memory(backend::foreign passed) override;
  std::optional<backend::foreign_allocation> find_allocation(const void* pointer) override;
  bool has_opaque_memory() const override { return true; }
  std::unique_ptr<backend::native_memory> create_memory(
      std::size_t bytes, const std::optional<backend::image_shape>& image) override;
  std::unique_ptr<backend::native_program> adopt_program(backend::foreign passed) override;
  std::unique_ptr<backend::native_kernel> adopt_kernel(backend::foreign passed) override;
  std::unique_ptr<backend::native_kernel> create_kernel(backend::native_program& source,
                                                        const std::string& name) override;
  std::unique_ptr<backend::native_program> program_of(const backend::native_kernel& code) override;
  void advance(backend::native_program& source, backend::program_state wanted,
               std::span<backend::device* const> devices) override;
  std::unique_ptr<backend::native_program> link(std::span<backend::native_program* const> objects,
                                                std::span<backend::device* const> devices) override;

  void give_back(std::unique_ptr<stream_resources> idle);

 private:
  std::unique_ptr<stream_resources> borrow_resources(const device& place);

  native_context native_;
  std::unique_ptr<memory> memory_;
  backend::padded_allocations padded_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<stream_resources>> idle_;
};

}  // namespace spoke::opencl
