// Handles that pass between a backend and other users of its driver. A backend that has handles
// derives its platform, context, stream and kernel from the classes here as well.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backend/context.hpp"

namespace spoke::backend {

using handle = std::uintptr_t;

enum class handle_kind : std::uint8_t {
  platform,
  device,
  context,
  queue,
  event,
  memory,
  program,
  kernel
};

// A handle that the user passes in. A backend that counts references takes one instead.
struct foreign {
  handle value = 0;
  bool is_owned = false;  // it is destroyed with what adopts it, but not if adopting fails
};

// Only Level Zero has the second.
enum class queue_form : std::uint8_t { queue, immediate_list };

struct queue_handle {
  handle value = 0;
  queue_form form = queue_form::queue;
};

// For the defaults below.
[[noreturn]] inline void refuse_handles(const char* what) {
  fail(error_kind::feature_not_supported, "this backend has no native {}.", what);
}

// Thread-safe.
class native_event {
 public:
  virtual ~native_event() = default;
  virtual handle event_handle() const = 0;

  // Both throw if its work has failed.
  virtual bool reached() = 0;
  virtual void wait() = 0;

  // True if it cannot depend on the host, and `stream_interop::follow_event` takes it.
  virtual bool can_be_followed() const { return false; }

  // When it was submitted, started and ended, in nanoseconds of the driver's clock. It is reached.
  virtual std::optional<std::array<std::uint64_t, 3>> times() { return std::nullopt; }
};

// An event that is reached when the host says so.
class host_event : public native_event {
 public:
  virtual void signal() noexcept = 0;
};

// An image, and how its copy lies in host memory.
struct image_shape {
  std::uint32_t format = 0;  // a sycl::image_format
  std::uint32_t dimensions = 1;
  extent size{1, 1, 1};
  std::size_t row_pitch = 0;  // 0 for no padding
  std::size_t slice_pitch = 0;
};

// A buffer or image of the driver's.
class native_memory {
 public:
  virtual ~native_memory() = default;
  virtual std::size_t bytes() const = 0;

  // Null if it is opaque: then only `stream_interop` reaches the contents.
  virtual void* address() const = 0;

  // The device that holds it, if one does.
  virtual device* home() const { return nullptr; }

  // Of a part of it, and valid as long as the whole. Thread-safe.
  virtual handle part_handle(std::size_t offset, std::size_t size) = 0;

  virtual std::optional<image_shape> image() const { return std::nullopt; }
};

// A kernel that Spoke did not compile. A launch's closure is that of "backend/arguments.hpp".
class native_kernel : public kernel {
 public:
  struct limits {
    std::uint64_t max_group_size = 0;
    std::uint64_t preferred_multiple = 1;
    std::uint64_t private_bytes = 0;
    extent required_local_size{};  // all 0 if any will do
  };

  virtual handle kernel_handle() const = 0;
  virtual limits limits_on(const device& target) const = 0;

  std::string name;
  std::string attributes;
  std::uint32_t parameter_count = 0;
};

// In the order of sycl::bundle_state.
enum class program_state : std::uint8_t { input, object, executable };

class native_program {
 public:
  virtual ~native_program() = default;
  virtual handle program_handle() const = 0;
  virtual program_state state() const = 0;

  // Of an executable program.
  virtual std::vector<std::string> kernel_names() const = 0;
  virtual bool runs_on(const device& target) const = 0;
};

// Mixed into a `kernel` that Spoke compiled.
class kernel_interop {
 public:
  virtual handle program_handle() const = 0;
  virtual handle kernel_handle() const = 0;

 protected:
  ~kernel_interop() = default;
};

// Mixed into a `stream`. Calls that give a ticket or an event are serialised with its others.
class stream_interop {
 public:
  // It is the same at each call, and the user may put work in it from now on.
  virtual queue_handle share() = 0;

  // A ticket for all that is in the driver's queue, whoever put it there.
  virtual ticket cover_foreign_work() = 0;

  // An event that is reached when all earlier commands have finished. `finished`, if any, is an
  // earlier one that the user may still hold: reuse it, unless the backend counts references.
  virtual std::unique_ptr<native_event> record(std::unique_ptr<native_event> finished) = 0;

  virtual ticket follow_event(native_event& /*earlier*/) { refuse_handles("events to follow"); }

  // Calls a host task that may use the driver. Not serialised.
  virtual void run_host_task(const std::function<void()>& task) { task(); }

  // For opaque memory. An image is always copied whole.
  virtual ticket read(void* /*to*/, native_memory& /*from*/, std::size_t /*offset*/,
                      std::size_t /*bytes*/) {
    refuse_handles("buffers");
  }
  virtual ticket write(native_memory& /*to*/, std::size_t /*offset*/, const void* /*from*/,
                       std::size_t /*bytes*/) {
    refuse_handles("buffers");
  }

 protected:
  ~stream_interop() = default;
};

struct adopted_stream {
  std::unique_ptr<stream> adopted;
  device* owner = nullptr;  // the one that was named, or else a member of the context
  bool in_order = true;
  bool profiles = false;
  bool is_borrowed = false;  // the user may destroy the handle once the SYCL queue is gone
};

struct foreign_allocation {
  memory_kind kind = memory_kind::device;
  device* owner = nullptr;  // null for host memory
};

// Mixed into a `context`. Adopting fails with `invalid` if the handle belongs to another.
class context_interop {
 public:
  virtual std::vector<handle> context_handles() = 0;

  // `owner` is null if the user named no device.
  virtual adopted_stream adopt_stream(foreign queue, queue_form form, device* owner) = 0;
  virtual std::unique_ptr<native_event> adopt_event(foreign event) = 0;
  virtual std::unique_ptr<native_memory> adopt_memory(foreign memory) = 0;

  // Null unless the backend counts references, for nothing else would keep the user's handle valid.
  virtual std::unique_ptr<host_event> create_host_event() { return nullptr; }

  // Memory that the driver allocated in this context for somebody else.
  virtual std::optional<foreign_allocation> find_allocation(const void* pointer) = 0;

  // If so, `create_memory` gives what a buffer's handle names. Otherwise that is its address.
  virtual bool has_opaque_memory() const { return false; }
  virtual std::unique_ptr<native_memory> create_memory(std::size_t /*bytes*/,
                                                       const std::optional<image_shape>&) {
    refuse_handles("images");
  }

  virtual std::unique_ptr<native_program> adopt_program(foreign /*program*/) {
    refuse_handles("programs");
  }
  virtual std::unique_ptr<native_kernel> adopt_kernel(foreign /*kernel*/) {
    refuse_handles("kernels");
  }
  virtual std::unique_ptr<native_kernel> create_kernel(native_program&, const std::string&) {
    refuse_handles("kernels");
  }
  // Null if the driver does not say.
  virtual std::unique_ptr<native_program> program_of(const native_kernel&) { return nullptr; }

  // Brings one program in the state `input` to a later state, in place.
  virtual void advance(native_program&, program_state, std::span<device* const>) {
    refuse_handles("programs to compile");
  }
  virtual std::unique_ptr<native_program> link(std::span<native_program* const>,
                                               std::span<device* const>) {
    refuse_handles("programs to link");
  }

 protected:
  ~context_interop() = default;
};

// Mixed into a `platform`.
class platform_interop {
 public:
  // The devices of a context; none if it is another platform's, or if the driver cannot say.
  virtual std::vector<handle> devices_of_context(handle /*context*/) { return {}; }

  // Where a queue belongs; nothing likewise.
  struct queue_home {
    handle context;
    handle device;
  };
  virtual std::optional<queue_home> home_of_queue(queue_handle) { return std::nullopt; }

  virtual std::unique_ptr<context> adopt_context(foreign context,
                                                 std::span<device* const> devices) = 0;

  // For a sub-device that the user made. Nothing for any other value, which need not be a handle.
  struct lineage {
    handle parent;
    partition_rule origin;
  };
  virtual std::optional<lineage> lineage_of(handle /*sub_device*/) { return std::nullopt; }
  virtual std::unique_ptr<device> adopt_sub_device(handle /*sub_device*/, device& /*parent*/) {
    refuse_handles("sub-devices");
  }

  // Called for each handle that get_native gives out.
  virtual void hand_out(handle_kind, handle) {}

  // Called when the user exchanges a device for its handle, either way.
  virtual void note_exchange(device&) {}

 protected:
  ~platform_interop() = default;
};

}  // namespace spoke::backend
