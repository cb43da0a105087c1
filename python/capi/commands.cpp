// Submitting kernels, copies, fills and barriers.
#include <array>

#include "handles.hpp"

namespace spoke::capi {
namespace {

namespace experimental = sycl::ext::oneapi::experimental;

template <typename Record>
DPCTLSyclEventRef submit(DPCTLSyclQueueRef queue, const DPCTLSyclEventRef* after,
                         std::size_t after_count, const Record& record) {
  return give(SPOKE_OBJECT(queue).submit([&](sycl::handler& group) {
    for (const DPCTLSyclEventRef event : array_of(after, after_count, "after"))
      if (event != nullptr) group.depends_on(*unwrap<sycl::event>(event));
    record(group);
  }));
}

std::size_t size_of_number(DPCTLKernelArgType type, std::size_t position) {
  static constexpr std::size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  static_assert(std::size(sizes) == DPCTL_VOID_PTR);
  const auto index = static_cast<unsigned>(type);
  if (index >= std::size(sizes))
    fail(error_kind::kernel_argument,
         "argument {} has the type {}, which is no DPCTLKernelArgType that it can have.", position,
         index);
  return sizes[index];
}

std::size_t size_of(const MDLocalAccessor& array, std::size_t position) {
  const std::size_t lengths[] = {array.dim0, array.dim1, array.dim2};
  if (array.ndim < 1 || array.ndim > 3)
    fail(error_kind::kernel_argument,
         "argument {} is a local accessor of {} dimensions; it can have 1 to 3.", position,
         array.ndim);
  std::size_t bytes = size_of_number(array.dpctl_type_id, position);
  for (const std::size_t length : std::span(lengths, array.ndim))
    if (__builtin_mul_overflow(bytes, length, &bytes))
      fail(error_kind::kernel_argument, "the size of argument {}, a local accessor, overflows.",
           position);
  return bytes;
}

void set_argument(sycl::handler& group, std::size_t position, void* argument,
                  DPCTLKernelArgType type) {
  const int index = static_cast<int>(position);
  if (type == DPCTL_VOID_PTR) return group.set_arg(index, argument);
  if (argument == nullptr)
    fail(error_kind::kernel_argument, "argument {} is null, which only a DPCTL_VOID_PTR may be.",
         position);
  if (type == DPCTL_LOCAL_ACCESSOR || type == DPCTL_WORK_GROUP_MEMORY) {
    const std::size_t bytes = type == DPCTL_LOCAL_ACCESSOR
                                  ? size_of(*static_cast<MDLocalAccessor*>(argument), position)
                                  : static_cast<RawWorkGroupMemory*>(argument)->nbytes;
    group.set_arg(index, sycl::local_accessor<std::byte>(bytes, group));
  } else if (type == DPCTL_RAW_KERNEL_ARG) {
    const auto& bytes = *static_cast<std::vector<unsigned char>*>(argument);
    group.set_arg(index, experimental::raw_kernel_arg(bytes.data(), bytes.size()));
  } else {
    group.set_arg(index, experimental::raw_kernel_arg(argument, size_of_number(type, position)));
  }
}

struct launch {
  const sycl::kernel& kernel;
  std::span<void*> arguments;
  std::span<const DPCTLKernelArgType> types;
  std::size_t dimensions;
  const std::size_t* global;
  const std::size_t* local;  // null for a plain range

  void operator()(sycl::handler& group) const {
    for (std::size_t position = 0; position < arguments.size(); ++position)
      set_argument(group, position, arguments[position], types[position]);
    switch (dimensions) {
      case 1:
        return over<0>(group);
      case 2:
        return over<0, 1>(group);
      case 3:
        return over<0, 1, 2>(group);
      default:
        fail(error_kind::nd_range, "a range has 1 to 3 dimensions, not {}.", dimensions);
    }
  }

  template <int... Dimension>
  void over(sycl::handler& group) const {
    using range = sycl::range<sizeof...(Dimension)>;
    const range all(global[Dimension]...);
    if (local == nullptr) return group.parallel_for(all, kernel);
    group.parallel_for(sycl::nd_range(all, range(local[Dimension]...)), kernel);
  }
};

template <typename Value>
DPCTLSyclEventRef give_fill(DPCTLSyclQueueRef queue, void* to, const Value& value,
                            std::size_t count) {
  return give(SPOKE_OBJECT(queue).fill(not_null(to, "to"), value, count));
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke::capi;

DPCTLSyclEventRef DPCTLQueue_SubmitRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue,
                                         void** arguments, const DPCTLKernelArgType* types,
                                         size_t argument_count, const size_t* range,
                                         size_t dimensions, const DPCTLSyclEventRef* after,
                                         size_t after_count) {
  return guarded([&] {
    return submit(queue, after, after_count,
                  launch{SPOKE_OBJECT(kernel), array_of(arguments, argument_count, "arguments"),
                         array_of(types, argument_count, "types"), dimensions,
                         not_null(range, "range"), nullptr});
  });
}

DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue,
                                           void** arguments, const DPCTLKernelArgType* types,
                                           size_t argument_count, const size_t* global_range,
                                           const size_t* local_range, size_t dimensions,
                                           const DPCTLSyclEventRef* after, size_t after_count) {
  return guarded([&] {
    return submit(
        queue, after, after_count,
        launch{SPOKE_OBJECT(kernel), array_of(arguments, argument_count, "arguments"),
               array_of(types, argument_count, "types"), dimensions,
               not_null(global_range, "global_range"), not_null(local_range, "local_range")});
  });
}

DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef queue) {
  return guarded([&] { return give(SPOKE_OBJECT(queue).ext_oneapi_submit_barrier()); });
}

DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(DPCTLSyclQueueRef queue,
                                                    const DPCTLSyclEventRef* after,
                                                    size_t after_count) {
  return guarded([&] {
    return submit(queue, after, after_count,
                  [](sycl::handler& group) { group.ext_oneapi_barrier(); });
  });
}

DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef queue, void* to, const void* from,
                                    size_t bytes) {
  return guarded([&] { return give(SPOKE_OBJECT(queue).memcpy(to, from, bytes)); });
}

DPCTLSyclEventRef DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef queue, void* to, const void* from,
                                              size_t bytes, const DPCTLSyclEventRef* after,
                                              size_t after_count) {
  return guarded([&] {
    return submit(queue, after, after_count,
                  [&](sycl::handler& group) { group.memcpy(to, from, bytes); });
  });
}

DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef queue, const void* memory, size_t bytes) {
  return guarded(
      [&] { return give(SPOKE_OBJECT(queue).prefetch(not_null(memory, "memory"), bytes)); });
}

DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef queue, const void* memory, size_t bytes,
                                       int advice) {
  return guarded([&] { return give(SPOKE_OBJECT(queue).mem_advise(memory, bytes, advice)); });
}

DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef queue, void* to, uint8_t value,
                                    size_t bytes) {
  return guarded([&] { return give_fill(queue, to, value, bytes); });
}

#define SPOKE_FILL(bits)                                                                           \
  DPCTLSyclEventRef DPCTLQueue_Fill##bits(DPCTLSyclQueueRef queue, void* to, uint##bits##_t value, \
                                          size_t count) {                                          \
    return guarded([&] { return give_fill(queue, to, value, count); });                            \
  }

SPOKE_FILL(8)
SPOKE_FILL(16)
SPOKE_FILL(32)
SPOKE_FILL(64)

DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef queue, void* to, uint64_t* value,
                                     size_t count) {
  return guarded([&] {
    not_null(value, "value");
    return give_fill(queue, to, std::array{value[0], value[1]}, count);
  });
}

DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t bytes) {
  return guarded([&] { return give(RawWorkGroupMemory{bytes}); });
}

DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(void* value, size_t bytes) {
  return guarded([&] {
    const std::span given = array_of(static_cast<unsigned char*>(value), bytes, "value");
    return give(std::vector<unsigned char>(given.begin(), given.end()));
  });
}

void DPCTLWorkGroupMemory_Delete(DPCTLSyclWorkGroupMemoryRef memory) { destroy(memory); }
void DPCTLRawKernelArg_Delete(DPCTLSyclRawKernelArgRef argument) { destroy(argument); }
bool DPCTLWorkGroupMemory_Available() { return true; }
bool DPCTLRawKernelArg_Available() { return true; }
