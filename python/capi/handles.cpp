// What all kinds of handle have in common: copying, deleting, comparing and listing.
#include "handles.hpp"

namespace spoke::capi {

DPCTLSyclBackendType to_c(sycl::backend backend) {
  switch (backend) {
    case sycl::backend::native_cpu:
      return DPCTL_NATIVE_CPU;
    case sycl::backend::cuda:
      return DPCTL_CUDA;
    case sycl::backend::opencl:
      return DPCTL_OPENCL;
    case sycl::backend::level_zero:
      return DPCTL_LEVEL_ZERO;
    default:
      return DPCTL_UNKNOWN_BACKEND;
  }
}

DPCTLSyclDeviceType to_c(sycl::info::device_type type) {
  switch (type) {
    case sycl::info::device_type::cpu:
      return DPCTL_CPU;
    case sycl::info::device_type::gpu:
      return DPCTL_GPU;
    case sycl::info::device_type::accelerator:
      return DPCTL_ACCELERATOR;
    case sycl::info::device_type::custom:
      return DPCTL_CUSTOM;
    default:
      return DPCTL_UNKNOWN_DEVICE;
  }
}

}  // namespace spoke::capi

using namespace spoke;
using namespace spoke::capi;

#define SPOKE_COPYABLE(Kind, name)                                     \
  DPCTLSycl##Kind##Ref DPCTL##Kind##_Copy(DPCTLSycl##Kind##Ref name) { \
    return guarded([&] { return give(SPOKE_OBJECT(name)); });          \
  }                                                                    \
  void DPCTL##Kind##_Delete(DPCTLSycl##Kind##Ref name) { destroy(name); }

#define SPOKE_COMPARABLE(Kind, name)                                                  \
  bool DPCTL##Kind##_AreEq(DPCTLSycl##Kind##Ref first, DPCTLSycl##Kind##Ref second) { \
    return guarded([&] { return SPOKE_OBJECT(first) == SPOKE_OBJECT(second); });      \
  }                                                                                   \
  size_t DPCTL##Kind##_Hash(DPCTLSycl##Kind##Ref name) {                              \
    return guarded([&] { return std::hash<sycl::name>()(SPOKE_OBJECT(name)); });      \
  }

#define SPOKE_HAS_BACKEND(Kind, name)                                        \
  DPCTLSyclBackendType DPCTL##Kind##_GetBackend(DPCTLSycl##Kind##Ref name) { \
    return guarded([&] { return to_c(SPOKE_OBJECT(name).get_backend()); });  \
  }

#define SPOKE_LISTABLE(Kind, name)                                                               \
  DPCTL##Kind##VectorRef DPCTL##Kind##Vector_Create() {                                          \
    return guarded([] { return give_list<sycl::name>({}); });                                    \
  }                                                                                              \
  DPCTL##Kind##VectorRef DPCTL##Kind##Vector_CreateFromArray(size_t count,                       \
                                                             DPCTLSycl##Kind##Ref* elements) {   \
    return guarded([&] {                                                                         \
      return give_list(objects_of<DPCTLSycl##Kind##Ref>(array_of(elements, count, "elements"))); \
    });                                                                                          \
  }                                                                                              \
  void DPCTL##Kind##Vector_Clear(DPCTL##Kind##VectorRef list) {                                  \
    if (list != nullptr) clear_list(SPOKE_OBJECT(list));                                         \
  }                                                                                              \
  void DPCTL##Kind##Vector_Delete(DPCTL##Kind##VectorRef list) {                                 \
    DPCTL##Kind##Vector_Clear(list);                                                             \
    destroy(list);                                                                               \
  }                                                                                              \
  size_t DPCTL##Kind##Vector_Size(DPCTL##Kind##VectorRef list) {                                 \
    return guarded([&] { return SPOKE_OBJECT(list).size(); });                                   \
  }                                                                                              \
  DPCTLSycl##Kind##Ref DPCTL##Kind##Vector_GetAt(DPCTL##Kind##VectorRef list, size_t index) {    \
    return guarded([&] {                                                                         \
      const auto& handles = SPOKE_OBJECT(list);                                                  \
      if (index >= handles.size())                                                               \
        fail(error_kind::invalid, "there is no element {} in a list of {}.", index,              \
             handles.size());                                                                    \
      return give(*unwrap<sycl::name>(handles[index]));                                          \
    });                                                                                          \
  }

SPOKE_COPYABLE(Platform, platform)
SPOKE_COPYABLE(Device, device)
SPOKE_COPYABLE(Context, context)
SPOKE_COPYABLE(Queue, queue)
SPOKE_COPYABLE(Event, event)
SPOKE_COPYABLE(Kernel, kernel)
SPOKE_COPYABLE(KernelBundle, bundle)

SPOKE_COMPARABLE(Platform, platform)
SPOKE_COMPARABLE(Device, device)
SPOKE_COMPARABLE(Context, context)
SPOKE_COMPARABLE(Queue, queue)

SPOKE_HAS_BACKEND(Platform, platform)
SPOKE_HAS_BACKEND(Device, device)
SPOKE_HAS_BACKEND(Context, context)
SPOKE_HAS_BACKEND(Queue, queue)
SPOKE_HAS_BACKEND(Event, event)

SPOKE_LISTABLE(Platform, platform)
SPOKE_LISTABLE(Device, device)
SPOKE_LISTABLE(Event, event)
