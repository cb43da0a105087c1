#include "cuda/fake_driver.hpp"

#include <cstdlib>
#include <cstring>

using namespace spoke::cuda;

fake_driver fake;

namespace {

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
  return give(context, reinterpret_cast<context_handle>(&fake.major_capabilities[device]));
}

status cuCtxGetCurrent(context_handle* context) {
  return give(context, fake.context_stack.empty() ? nullptr : fake.context_stack.back());
}

status cuCtxPushCurrent_v2(context_handle context) {
  fake.context_stack.push_back(context);
  return status::success;
}

status cuCtxPopCurrent_v2(context_handle*) {
  fake.context_stack.pop_back();
  return status::success;
}

// Aligned to 256 bytes and no more.
status cuMemAlloc_v2(void** memory, std::size_t bytes) {
  ++fake.allocations;
  return give(memory, static_cast<char*>(std::aligned_alloc(512, bytes / 512 * 512 + 1024)) + 256);
}

status cuMemAllocManaged(void** memory, std::size_t bytes) { return cuMemAlloc_v2(memory, bytes); }

status cuMemAdvise(const void*, std::size_t, advice given) {
  fake.pages_kept_on_host +=
      (given == advice::set_preferred_location) - (given == advice::unset_preferred_location);
  return status::success;
}

status cuMemFree_v2(void* memory) {
  --fake.allocations;
  std::free(static_cast<char*>(memory) - 256);
  return status::success;
}

status cuMemcpyAsync(void* to, const void* from, std::size_t bytes, stream_handle) {
  std::memcpy(to, from, bytes);
  return status::success;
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
