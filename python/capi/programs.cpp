// Building programs, and asking about their kernels.
#include <cstdint>
#include <string>

#include "handles.hpp"

namespace spoke::capi {
namespace {

namespace experimental = sycl::ext::oneapi::experimental;

template <typename Source>
DPCTLSyclKernelBundleRef give_program(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                      experimental::source_language language, const Source& source,
                                      const char* options) {
  auto unbuilt =
      experimental::create_kernel_bundle_from_source(SPOKE_OBJECT(context), language, source);
  return give(experimental::build(unbuilt, {SPOKE_OBJECT(device)},
                                  experimental::properties{experimental::build_options{
                                      std::string(options != nullptr ? options : "")}}));
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke::capi;

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(DPCTLSyclContextRef context,
                                                           DPCTLSyclDeviceRef device,
                                                           const void* module, size_t bytes,
                                                           const char* options) {
  return guarded([&] {
    const std::span given = array_of(static_cast<const std::byte*>(module), bytes, "module");
    return give_program(context, device, experimental::source_language::spirv,
                        std::vector<std::byte>(given.begin(), given.end()), options);
  });
}

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(DPCTLSyclContextRef context,
                                                               DPCTLSyclDeviceRef device,
                                                               const char* source,
                                                               const char* options) {
  return guarded([&] {
    return give_program(context, device, experimental::source_language::opencl,
                        std::string(not_null(source, "source")), options);
  });
}

bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  return guarded(
      [&] { return SPOKE_OBJECT(bundle).ext_oneapi_has_kernel(not_null(name, "name")); });
}

DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  return guarded(
      [&] { return give(SPOKE_OBJECT(bundle).ext_oneapi_get_kernel(not_null(name, "name"))); });
}

size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef kernel) {
  return guarded_or(SIZE_MAX,
                    [&] { return SPOKE_OBJECT(kernel).get_info<sycl::info::kernel::num_args>(); });
}

#define SPOKE_KERNEL_FACT(Type, Name, descriptor)                            \
  Type DPCTLKernel_Get##Name(DPCTLSyclKernelRef kernel) {                    \
    return guarded([&]() -> Type {                                           \
      const sycl::kernel& asked = SPOKE_OBJECT(kernel);                      \
      return asked.get_info<sycl::info::kernel_device_specific::descriptor>( \
          asked.get_kernel_bundle().get_devices().at(0));                    \
    });                                                                      \
  }

SPOKE_KERNEL_FACT(size_t, WorkGroupSize, work_group_size)
SPOKE_KERNEL_FACT(size_t, PreferredWorkGroupSizeMultiple, preferred_work_group_size_multiple)
SPOKE_KERNEL_FACT(size_t, PrivateMemSize, private_mem_size)
SPOKE_KERNEL_FACT(uint32_t, MaxNumSubGroups, max_num_sub_groups)
SPOKE_KERNEL_FACT(uint32_t, MaxSubGroupSize, max_sub_group_size)
SPOKE_KERNEL_FACT(uint32_t, CompileNumSubGroups, compile_num_sub_groups)
SPOKE_KERNEL_FACT(uint32_t, CompileSubGroupSize, compile_sub_group_size)
