// A SYCL context over one ze_context_handle_t.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backend/interop.hpp"
#include "backend/padded_allocations.hpp"
#include "backends/level_zero/channel.hpp"
#include "backends/level_zero/event_pool.hpp"
#include "backends/spirv/working_memory.hpp"

namespace spoke::level_zero {

class context;

// What lies behind a stream. Both are slow to make, so a context keeps them for its next stream.
struct stream_resources {
  stream_resources(context& source, device& target, channel way);
  stream_resources(const stream_resources&) = delete;
  ~stream_resources();

  context& owner;
  device& place;
  channel commands;
  spirv::working_memory_store memory;
};

class context final : public backend::context, public backend::context_interop {
 public:
  context(std::span<backend::device* const> devices, held_context handle);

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

  std::vector<backend::handle> context_handles() override { return {to_number(handle())}; }
  backend::adopted_stream adopt_stream(backend::foreign queue, backend::queue_form form,
                                       backend::device* owner) override;
  std::unique_ptr<backend::native_event> adopt_event(backend::foreign event) override;
  std::unique_ptr<backend::native_memory> adopt_memory(backend::foreign memory) override;
  std::optional<backend::foreign_allocation> find_allocation(const void* pointer) override;
  std::unique_ptr<backend::native_program> adopt_program(backend::foreign program) override;
  std::unique_ptr<backend::native_kernel> adopt_kernel(backend::foreign kernel) override;
  std::unique_ptr<backend::native_kernel> create_kernel(backend::native_program& program,
                                                        const std::string& name) override;

  ze_context_handle_t handle() const { return handle_.get(); }
  event_pool& events() { return events_; }
  void give_back(std::unique_ptr<stream_resources> idle);

  // The device that must carry out a copy or fill of this memory: `user` itself if it can.
  device& carrier_for(const void* memory, device& user);

 private:
  void* allocate_natively(device* owner, backend::memory_kind kind, std::size_t bytes,
                          std::size_t alignment);
  device* find_device(ze_device_handle_t wanted) const;

  held_context handle_;
  std::vector<device*> devices_;
  bool spans_memories_;  // it has several devices, or one with sub-devices
  event_pool events_;
  backend::padded_allocations padded_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<stream_resources>> idle_;
};

}  // namespace spoke::level_zero
