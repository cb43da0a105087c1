// The drivers' own handles, and access between devices.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/commands.hpp>
#include <sycl/abi/devices.hpp>
#include <sycl/abi/object.hpp>
#include <sycl/abi/pixels.hpp>

namespace spoke::abi {

using native_handle = std::uintptr_t;

// The result lasts until the thread's next call of one of these. `backend` is a sycl::backend, and
// must be the object's. A queue gives two handles, a queue and an immediate list, one of them 0.
using natives = list<native_handle>;
SPOKE_EXPORT natives natives_of_platform(std::uint32_t backend, platform*);
SPOKE_EXPORT natives natives_of_device(std::uint32_t backend, device*);
SPOKE_EXPORT natives natives_of_context(std::uint32_t backend, object* context);
SPOKE_EXPORT natives natives_of_queue(std::uint32_t backend, object* queue);
SPOKE_EXPORT natives natives_of_event(std::uint32_t backend, event);
SPOKE_EXPORT natives natives_of_buffer(std::uint32_t backend, object* buffer);
SPOKE_EXPORT natives natives_of_bundle(std::uint32_t backend, object* bundle);
SPOKE_EXPORT natives natives_of_kernel(std::uint32_t backend, object* kernel);

// What a host task is run on. It lives as long as the task, which is called with it.
struct task_state;
enum class task_handle : std::uint32_t { device, all_contexts, own_context, queue };

SPOKE_EXPORT void set_interop_task(command_group*, callback task);
SPOKE_EXPORT device* device_of_task(const task_state*) noexcept;
SPOKE_EXPORT natives natives_of_task(std::uint32_t backend, const task_state*, task_handle);
SPOKE_EXPORT natives natives_of_accessor(std::uint32_t backend, const task_state*,
                                         object* accessor);

// A handle that the user passes in.
struct foreign {
  std::uint32_t backend;
  native_handle value;
  bool is_owned = false;  // where the backend counts no references
  bool is_immediate_list = false;
};

// Without devices, the driver is asked for a context's or a queue's.
SPOKE_EXPORT platform* adopt_platform(const foreign&);
SPOKE_EXPORT device* adopt_device(const foreign&);
SPOKE_EXPORT object* adopt_context(const foreign&, list<device*>, callback on_errors);
SPOKE_EXPORT object* adopt_queue(const foreign&, object* context, device*, callback on_errors,
                                 const properties&);
SPOKE_EXPORT event adopt_events(std::uint32_t backend, list<foreign>, object* context);

struct adopted_buffer {
  object* buffer;
  std::size_t bytes;
};
SPOKE_EXPORT adopted_buffer adopt_buffer(const foreign&, object* context, event available,
                                         std::size_t element_bytes);

// An image is a buffer of bytes. `format` is a sycl::image_format.
struct adopted_image {
  object* buffer;
  int format;
  std::size_t size[3];
};
SPOKE_EXPORT adopted_image adopt_image(const foreign&, object* context, event available,
                                       int dimensions);
// For a new buffer, whose native memory is then an image.
SPOKE_EXPORT void describe_as_image(object* buffer, int format, int dimensions,
                                    const pixel_layout&) noexcept;

// `state` is a sycl::bundle_state.
SPOKE_EXPORT object* adopt_program(const foreign&, object* context, std::uint32_t state);
SPOKE_EXPORT object* bundle_of_programs(std::uint32_t backend, list<foreign>, object* context,
                                        list<device*>, std::uint32_t state);
SPOKE_EXPORT object* bundle_of_native_kernels(std::uint32_t backend, list<foreign>, object* context,
                                              list<device*>);
SPOKE_EXPORT object* adopt_kernel(const foreign&, object* context, object* bundle_if_known);

// What OpenMP says of an interop object. A handle that it does not give is 0, and a device -1.
struct openmp_interop {
  void* object;
  std::intptr_t runtime_id;
  std::intptr_t device;
  native_handle context;
  native_handle queue;
};
SPOKE_EXPORT object* adopt_openmp_queue(const openmp_interop&, callback on_errors,
                                        const properties&);

// The driver's code for the failure that a message describes; 0 if there is none.
SPOKE_EXPORT std::int32_t opencl_error_in(const char* message) noexcept;

SPOKE_EXPORT bool can_access_peer(device* user, device* peer, bool with_atomics);
SPOKE_EXPORT void set_peer_access(device* user, device* peer, bool enabled);

}  // namespace spoke::abi
