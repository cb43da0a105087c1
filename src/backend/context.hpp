// The owner of allocations, kernels and streams. It outlives them, and is thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "backend/device.hpp"
#include "backend/stream.hpp"
#include "support/compile_request.hpp"

namespace spoke::backend {

enum class memory_kind : std::uint8_t { host, device, shared };

class context {
 public:
  virtual ~context() = default;

  // Null if memory is short. `bytes` is not 0, `alignment` is a power of two, and `owner` is null
  // for host memory only.
  virtual void* allocate(device* owner, memory_kind kind, std::size_t bytes,
                         std::size_t alignment) = 0;

  // Takes what `allocate` was given and gave. No unfinished work uses the memory.
  virtual void release(device* owner, memory_kind kind, void* memory,
                       std::size_t bytes) noexcept = 0;

  // `file` starts with `compiled.code`; it is empty if the code is not on disk.
  virtual std::unique_ptr<kernel> load(device& owner, const compile_request& request,
                                       const compiled_kernel& compiled,
                                       const std::filesystem::path& file) = 0;

  // Does what `load` does, even once the context is gone. Null if code belongs to a context.
  using code_loader = std::unique_ptr<kernel> (*)(const compile_request&, const compiled_kernel&,
                                                  const std::filesystem::path&);
  virtual code_loader independent_loader() const { return nullptr; }

  // `kept.code` is what `kernel::driver_binary` gave for this request. Null if it is refused.
  virtual std::unique_ptr<kernel> load_driver_binary(device& /*owner*/,
                                                     const compile_request& /*request*/,
                                                     const compiled_kernel& /*kept*/) {
    return nullptr;
  }

  virtual std::unique_ptr<stream> create_stream(device& owner) = 0;
};

}  // namespace spoke::backend
