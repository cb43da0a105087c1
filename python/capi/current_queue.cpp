// The process's global queue, and each thread's stack of queues above it.
#include <mutex>

#include "handles.hpp"

namespace spoke::capi {
namespace {

thread_local std::vector<sycl::queue> pushed;
std::mutex global_mutex;
sycl::queue* global = nullptr;  // never destroyed, so that it serves at exit too

sycl::queue global_queue() {
  const std::lock_guard lock(global_mutex);
  if (global == nullptr) {
    const sycl::device device;
    global = unwrap<sycl::queue>(DPCTLQueue_CreateForDevice(wrap(&device), nullptr, 0));
    if (global == nullptr) fail(error_kind::runtime, "{}", DPCTLService_GetLastError());
  }
  return *global;
}

sycl::queue current_queue() { return pushed.empty() ? global_queue() : pushed.back(); }

}  // namespace
}  // namespace spoke::capi

using namespace spoke;
using namespace spoke::capi;

DPCTLSyclQueueRef DPCTLQueueMgr_GetCurrentQueue() {
  return guarded([] { return give(current_queue()); });
}

bool DPCTLQueueMgr_IsCurrentQueue(DPCTLSyclQueueRef queue) {
  return guarded([&] { return SPOKE_OBJECT(queue) == current_queue(); });
}

bool DPCTLQueueMgr_GlobalQueueIsCurrent() { return pushed.empty(); }

void DPCTLQueueMgr_SetGlobalQueue(DPCTLSyclQueueRef queue) {
  guarded([&] {
    auto other = std::make_unique<sycl::queue>(SPOKE_OBJECT(queue));
    const std::lock_guard lock(global_mutex);
    other.reset(std::exchange(global, other.release()));
  });
}

void DPCTLQueueMgr_PushQueue(DPCTLSyclQueueRef queue) {
  guarded([&] { pushed.push_back(SPOKE_OBJECT(queue)); });
}

void DPCTLQueueMgr_PopQueue() {
  guarded([] {
    if (pushed.empty()) fail(error_kind::invalid, "this thread has pushed no queue to pop.");
    pushed.pop_back();
  });
}

size_t DPCTLQueueMgr_GetQueueStackSize() { return pushed.size(); }
