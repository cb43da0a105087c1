#include "cuda/fake_driver.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

using namespace spoke::cuda;

fake_driver fake;

std::vector<context_handle>& context_stack() {
  thread_local std::vector<context_handle> stack;
  return stack;
}

namespace {

struct allocation {
  std::size_t bytes;
  unsigned type;
  bool is_managed;
  device_handle device;
};

// What is alive. A context, stream or event is a number that is never used twice.
struct objects {
  std::recursive_mutex mutex;
  std::uintptr_t next = 1024;
  std::map<context_handle, device_handle> contexts;
  std::map<stream_handle, context_handle> streams;
  std::map<const char*, allocation, std::greater<>> allocations;
};

objects& live = *new objects;

constexpr auto invalid_handle = static_cast<status>(400);

context_handle current_context() {
  return context_stack().empty() ? nullptr : context_stack().back();
}

status check_stream(stream_handle stream) {
  const std::scoped_lock lock(live.mutex);
  return stream == nullptr || live.streams.contains(stream) ? status::success : invalid_handle;
}

// Aligned to 256 bytes and no more.
status allocate(void** memory, std::size_t bytes, unsigned type, bool is_managed) {
  const std::scoped_lock lock(live.mutex);
  ++fake.allocations;
  char* const first = static_cast<char*>(std::aligned_alloc(512, bytes / 512 * 512 + 1024)) + 256;
  live.allocations[first] = {bytes, type, is_managed, live.contexts[current_context()]};
  *memory = first;
  return status::success;
}

const std::pair<const char* const, allocation>* allocation_at(const char* pointer) {
  const std::scoped_lock lock(live.mutex);
  const auto below = live.allocations.lower_bound(pointer);
  return below != live.allocations.end() && pointer < below->first + below->second.bytes ? &*below
                                                                                         : nullptr;
}

constexpr std::size_t max_pitch = INT32_MAX;

template <typename T>
status set_rows(char* to, std::size_t pitch, T value, std::size_t width, std::size_t rows,
                stream_handle stream) {
  if ((to_handle(to) | pitch) % sizeof(T) != 0) return status::misaligned_address;
  ++fake.transfers_of_rows;
  for (std::size_t row = 0; row < rows; ++row)
    std::fill_n(reinterpret_cast<T*>(to + row * pitch), width, value);
  return check_stream(stream);
}

template <typename T, typename Value>
status give(T* out, Value value) {
  *out = value;
  return status::success;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

status cuInit(unsigned) { return fake.init_result; }
status cuDriverGetVersion(int* version) { return give(version, fake.version); }
status cuGetErrorName(status, const char** name) { return give(name, "CUDA_ERROR_FAKE"); }
status cuDeviceGetCount(int* count) { return give(count, fake.major_capabilities.size()); }
status cuDeviceGet(device_handle* device, int ordinal) { return give(device, ordinal); }
status cuDeviceGetUuid_v2(char* uuid, device_handle device) { return give(uuid + 15, device); }
status cuDeviceTotalMem_v2(std::size_t* bytes, device_handle) { return give(bytes, 1 << 30); }

status cuDeviceGetAttribute(int* value, device_attribute which, device_handle device) {
  const bool is_major = which == device_attribute::compute_capability_major;
  return give(value, is_major ? fake.major_capabilities[device] : 0);
}

status cuDevicePrimaryCtxRetain(context_handle* context, device_handle device) {
  ++fake.contexts_retained;
  const std::scoped_lock lock(live.mutex);
  *context = from_handle<context_handle>(16 + device);
  live.contexts[*context] = device;
  return status::success;
}

status cuCtxCreate_v2(context_handle* context, unsigned, device_handle device) {
  const std::scoped_lock lock(live.mutex);
  *context = context_stack().emplace_back(from_handle<context_handle>(++live.next));
  live.contexts[*context] = device;
  return status::success;
}

status cuCtxDestroy_v2(context_handle context) {
  const std::scoped_lock lock(live.mutex);
  std::erase(context_stack(), context);
  return live.contexts.erase(context) != 0 ? status::success : invalid_handle;
}

status cuCtxGetCurrent(context_handle* context) { return give(context, current_context()); }

status cuCtxSetCurrent(context_handle context) {
  context_stack().resize(std::max<std::size_t>(context_stack().size(), 1));
  return give(&context_stack().back(), context);
}

status cuCtxGetDevice(device_handle* device) {
  const std::scoped_lock lock(live.mutex);
  const auto found = live.contexts.find(current_context());
  return found != live.contexts.end() ? give(device, found->second) : invalid_handle;
}

status cuCtxPushCurrent_v2(context_handle context) {
  context_stack().push_back(context);
  return status::success;
}

status cuCtxPopCurrent_v2(context_handle*) {
  context_stack().pop_back();
  return status::success;
}

status cuMemAlloc_v2(void** memory, std::size_t bytes) { return allocate(memory, bytes, 2, false); }
status cuMemAllocManaged(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, 2, true);
}
status cuMemHostAlloc(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, host_memory_type, false);
}

status cuPointerGetAttributes(unsigned count, const pointer_attribute* asked, unsigned** answers,
                              const char* pointer) {
  const auto* found = allocation_at(pointer);
  const allocation facts = found != nullptr ? found->second : allocation{};
  for (unsigned i = 0; i < count; ++i)
    *answers[i] = asked[i] == pointer_attribute::memory_type ? facts.type
                  : asked[i] == pointer_attribute::managed   ? facts.is_managed
                                                             : facts.device;
  return status::success;
}

status cuMemGetAddressRange_v2(const void** first, std::size_t* bytes, const char* pointer) {
  const auto* found = allocation_at(pointer);
  if (found == nullptr) return status::invalid_value;
  *first = found->first;
  return give(bytes, found->second.bytes);
}

status cuMemAdvise(const void*, std::size_t, advice given) {
  fake.pages_kept_on_host +=
      (given == advice::set_preferred_location) - (given == advice::unset_preferred_location);
  return status::success;
}

status cuMemFree_v2(void* memory) {
  const std::scoped_lock lock(live.mutex);
  if (live.allocations.erase(static_cast<char*>(memory)) == 0) return status::invalid_value;
  --fake.allocations;
  std::free(static_cast<char*>(memory) - 256);
  return status::success;
}

status cuMemFreeHost(void* memory) { return cuMemFree_v2(memory); }

status cuMemcpyAsync(void* to, const void* from, std::size_t bytes, stream_handle stream) {
  std::memcpy(to, from, bytes);
  return check_stream(stream);
}

status cuMemsetD32Async(unsigned* to, unsigned value, std::size_t count, stream_handle stream) {
  std::fill_n(to, count, value);
  return check_stream(stream);
}

status cuMemsetD8Async(unsigned char* to, unsigned char value, std::size_t count,
                       stream_handle stream) {
  std::fill_n(to, count, value);
  return check_stream(stream);
}

status cuMemcpy2DAsync_v2(const pitched_copy* copy, stream_handle stream) {
  // Null if the type is not true of the memory.
  const auto first_of = [](const pitched_memory& side) -> const char* {
    if (side.type == host_memory_type) return static_cast<const char*>(side.on_host);
    const auto* first = static_cast<const char*>(side.address);
    return side.type == unified_memory_type && allocation_at(first) != nullptr ? first : nullptr;
  };
  auto* to = const_cast<char*>(first_of(copy->to));
  const char* from = first_of(copy->from);
  if (to == nullptr || from == nullptr || std::max(copy->to.pitch, copy->from.pitch) > max_pitch)
    return status::invalid_value;
  ++fake.transfers_of_rows;
  for (std::size_t row = 0; row < copy->rows; ++row)
    std::memcpy(to + row * copy->to.pitch, from + row * copy->from.pitch, copy->row_bytes);
  return check_stream(stream);
}

#define SPOKE_SET_ROWS(bits)                                                                   \
  status cuMemsetD2D##bits##Async(char* to, std::size_t pitch, std::uint##bits##_t value,      \
                                  std::size_t width, std::size_t rows, stream_handle stream) { \
    return set_rows(to, pitch, value, width, rows, stream);                                    \
  }
SPOKE_SET_ROWS(8)
SPOKE_SET_ROWS(16)
SPOKE_SET_ROWS(32)

status cuStreamCreate(stream_handle* stream) {
  const std::scoped_lock lock(live.mutex);
  *stream = from_handle<stream_handle>(++live.next);
  live.streams[*stream] = current_context();
  return status::success;
}

status cuStreamDestroy_v2(stream_handle stream) {
  const std::scoped_lock lock(live.mutex);
  return live.streams.erase(stream) != 0 ? status::success : invalid_handle;
}

status cuStreamGetCtx(stream_handle stream, context_handle* context) {
  const std::scoped_lock lock(live.mutex);
  return live.streams.contains(stream) ? give(context, live.streams[stream]) : invalid_handle;
}

status cuModuleLoadDataEx(module_handle* module) {
  const std::scoped_lock lock(live.mutex);
  return give(module, from_handle<module_handle>(++live.next));
}

status cuEventCreate(event_handle* event) {
  const std::scoped_lock lock(live.mutex);
  return give(event, from_handle<event_handle>(++live.next));
}

// Each GPU can reach those before it.
status cuDeviceCanAccessPeer(int* can, device_handle user, device_handle peer) {
  return give(can, peer < user);
}

status cuCtxEnablePeerAccess(context_handle peer) {
  return fake.peers.emplace(current_context(), peer).second ? status::success
                                                            : status::peer_access_already_enabled;
}

status cuCtxDisablePeerAccess(context_handle peer) {
  return fake.peers.erase({current_context(), peer}) != 0 ? status::success
                                                          : status::peer_access_not_enabled;
}

status cuLaunchKernel() {
  cuCtxGetCurrent(&fake.context_at_launch);
  return fake.launch_result;
}

status cuEventRecord() {
  ++fake.events_recorded;
  return status::success;
}

status cuEventQuery() { return fake.event_result; }
status cuStreamQuery() { return fake.stream_result; }
status cuStreamSynchronize() { return fake.stream_result; }

}  // extern "C"
#pragma GCC visibility pop
