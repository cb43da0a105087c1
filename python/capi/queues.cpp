// Contexts and queues, and where their asynchronous errors go.
#include <cstdio>
#include <map>
#include <mutex>

#include "handles.hpp"

namespace spoke::capi {
namespace {

// Never throws, and never ends the process as SYCL's default handler does.
sycl::async_handler reporter(error_handler_callback* on_error) {
  return [on_error](const sycl::exception_list& errors) {
    for (const std::exception_ptr& each : errors) {
      int code = static_cast<int>(sycl::errc::runtime);
      guarded(
          [&] {
            try {
              std::rethrow_exception(each);
            } catch (const sycl::exception& failure) {
              code = failure.code().value();
              throw;
            }
          },
          "asynchronous error");
      if (on_error != nullptr)
        on_error(code);
      else if (const char* text = DPCTLService_GetLastError())
        std::fprintf(stderr, "Spoke: %s\n", text);
    }
  };
}

// SYCL cannot be asked for a context's handler, which a queue without a callback must use. The
// handler holds its entry here, so the entry goes when the context does.
class context_callback {
 public:
  static error_handler_callback* of(const sycl::context& context) {
    const std::lock_guard lock(all().mutex);
    const auto found = all().by_context.find(key_of(context));
    return found != all().by_context.end() ? found->second : nullptr;
  }

  void enter(const sycl::context& context, error_handler_callback* on_error) {
    key_ = key_of(context);
    const std::lock_guard lock(all().mutex);
    all().by_context[key_] = on_error;
  }

  ~context_callback() {
    const std::lock_guard lock(all().mutex);
    all().by_context.erase(key_);
  }

 private:
  struct table {
    std::mutex mutex;
    std::map<const void*, error_handler_callback*> by_context;
  };

  // Never destroyed, because static objects may hold contexts.
  static table& all() {
    static auto* const entries = new table;
    return *entries;
  }
  static const void* key_of(const sycl::context& context) {
    return sycl::detail::internals::state(context);
  }

  const void* key_ = nullptr;
};

DPCTLSyclContextRef give_context(const std::vector<sycl::device>& devices,
                                 error_handler_callback* on_error) {
  const auto entry = std::make_shared<context_callback>();
  const sycl::context context(devices, [entry, report = reporter(on_error)](
                                           const sycl::exception_list& errors) { report(errors); });
  entry->enter(context, on_error);
  return give(context);
}

sycl::property_list queue_properties(int bits) {
  using sycl::property::queue::enable_profiling;
  using sycl::property::queue::in_order;
  if ((bits & ~(DPCTL_ENABLE_PROFILING | DPCTL_IN_ORDER)) != 0)
    std::fprintf(stderr, "Spoke: the queue properties %#x have unknown bits, which are ignored\n",
                 bits);
  const bool profiles = (bits & DPCTL_ENABLE_PROFILING) != 0;
  if ((bits & DPCTL_IN_ORDER) != 0)
    return profiles ? sycl::property_list{in_order(), enable_profiling()}
                    : sycl::property_list{in_order()};
  return profiles ? sycl::property_list{enable_profiling()} : sycl::property_list{};
}

DPCTLSyclQueueRef give_queue(const sycl::context& context, const sycl::device& device,
                             error_handler_callback* on_error, int properties) {
  if (on_error == nullptr) on_error = context_callback::of(context);
  return give(sycl::queue(context, device, reporter(on_error), queue_properties(properties)));
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke::capi;

DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef device, error_handler_callback* on_error,
                                        int) {
  return guarded([&] { return give_context({SPOKE_OBJECT(device)}, on_error); });
}

DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef devices,
                                                   error_handler_callback* on_error, int) {
  return guarded([&] {
    return give_context(objects_of<DPCTLSyclDeviceRef>(SPOKE_OBJECT(devices)), on_error);
  });
}

DPCTLSyclContextRef DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef platform) {
  return guarded([&] { return give(SPOKE_OBJECT(platform).khr_get_default_context()); });
}

DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef device) {
  return guarded(
      [&] { return give(SPOKE_OBJECT(device).get_platform().khr_get_default_context()); });
}

size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef context) {
  return guarded([&] { return SPOKE_OBJECT(context).get_devices().size(); });
}

DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef context) {
  return guarded([&] { return give_list(SPOKE_OBJECT(context).get_devices()); });
}

DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                    error_handler_callback* on_error, int properties) {
  return guarded([&] {
    return give_queue(SPOKE_OBJECT(context), SPOKE_OBJECT(device), on_error, properties);
  });
}

DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef device,
                                             error_handler_callback* on_error, int properties) {
  return guarded([&] {
    return give(
        sycl::queue(SPOKE_OBJECT(device), reporter(on_error), queue_properties(properties)));
  });
}

DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef queue) {
  return guarded([&] { return give(SPOKE_OBJECT(queue).get_context()); });
}

DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef queue) {
  return guarded([&] { return give(SPOKE_OBJECT(queue).get_device()); });
}

bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef queue) {
  return guarded([&] { return SPOKE_OBJECT(queue).is_in_order(); });
}

bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef queue) {
  return guarded(
      [&] { return SPOKE_OBJECT(queue).has_property<sycl::property::queue::enable_profiling>(); });
}

void DPCTLQueue_Wait(DPCTLSyclQueueRef queue) {
  guarded([&] { SPOKE_OBJECT(queue).wait_and_throw(); });
}
