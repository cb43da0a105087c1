// The C API from C, on every device.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <dpctl_sycl_interface.h>

static int failures = 0;

static void check(bool holds, const char* condition, int line) {
  if (holds) return;
  const char* const error = DPCTLService_GetLastError();
  fprintf(stderr, "line %d: %s is false. Last error: %s\n", line, condition,
          error ? error : "none");
  ++failures;
}
#define CHECK(condition) check((condition), #condition, __LINE__)

// Also forgets the error.
static bool error_has(const char* words) {
  const char* const error = DPCTLService_GetLastError();
  if (error == NULL || strstr(error, words) == NULL) return false;
  DPCTLService_ClearLastError();
  return true;
}

static bool finishes(DPCTLSyclEventRef event) {
  DPCTLEvent_Wait(event);
  const bool is_complete = DPCTLEvent_GetCommandExecutionStatus(event) == DPCTL_COMPLETE;
  DPCTLEvent_Delete(event);
  return is_complete;
}

enum { rows = 4, columns = 8, count = rows * columns };

static const char source[] =
    "typedef struct { char tag; double_or_long offset; } extra;\n"
    "kernel void mirror(global int* data, local int* shared, short scale, extra more) {\n"
    "  size_t column = get_local_id(0), at = get_global_id(1) * get_global_size(0) + column;\n"
    "  shared[column] = data[at];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  data[at] = shared[get_local_size(0) - 1 - column] * scale + more.offset + more.tag;\n"
    "}\n"
    "kernel void bump(global int* data) { data[get_global_id(0)] += 1; }\n";

static void test_kernels(DPCTLSyclQueueRef queue, DPCTLSyclContextRef context,
                         DPCTLSyclDeviceRef device) {
  CHECK(!DPCTLKernelBundle_CreateFromOCLSource(context, device, source, NULL));
  CHECK(error_has("double_or_long"));
  CHECK(!DPCTLKernelBundle_CreateFromSpirv(context, device, source, 64, NULL));
  CHECK(error_has("SPIR-V"));

  DPCTLSyclKernelBundleRef program =
      DPCTLKernelBundle_CreateFromOCLSource(context, device, source, "-D double_or_long=long");
  CHECK(DPCTLKernelBundle_HasKernel(program, "mirror") &&
        !DPCTLKernelBundle_HasKernel(program, "x"));
  CHECK(!DPCTLKernelBundle_GetKernel(program, "mirage") && error_has("mirage"));
  DPCTLSyclKernelRef mirror = DPCTLKernelBundle_GetKernel(program, "mirror");
  DPCTLSyclKernelRef bump = DPCTLKernelBundle_GetKernel(program, "bump");
  DPCTLKernelBundle_Delete(program);
  CHECK(DPCTLKernel_GetNumArgs(mirror) == 4 && DPCTLKernel_GetWorkGroupSize(mirror) >= columns);

  int values[count];
  for (int i = 0; i < count; ++i) values[i] = i;
  DPCTLSyclUSMRef data = DPCTLmalloc_device(sizeof values, queue);
  DPCTLSyclEventRef copied = DPCTLQueue_Memcpy(queue, data, values, sizeof values);

  struct {
    char tag;
    long offset;
  } more = {7, 1000};
  short scale = -3;
  MDLocalAccessor shared = {2, DPCTL_INT32_T, 2, columns / 2, 0};
  DPCTLSyclRawKernelArgRef raw = DPCTLRawKernelArg_Create(&more, sizeof more);
  void* arguments[] = {data, &shared, &scale, raw};
  DPCTLKernelArgType types[] = {DPCTL_VOID_PTR, DPCTL_LOCAL_ACCESSOR, DPCTL_INT16_T,
                                DPCTL_RAW_KERNEL_ARG};
  const size_t all[] = {rows, columns}, group[] = {1, columns}, flat = count, odd[] = {3, 5};

  CHECK(!DPCTLQueue_SubmitNDRange(mirror, queue, arguments, types, 3, all, group, 2, NULL, 0));
  CHECK(error_has("mirror"));
  CHECK(!DPCTLQueue_SubmitNDRange(mirror, queue, arguments, types, 4, all, odd, 2, NULL, 0));
  CHECK(error_has("mirror"));
  CHECK(!DPCTLQueue_SubmitRange(bump, queue, arguments, types, 1, all, 4, NULL, 0));
  CHECK(error_has("1 to 3 dimensions"));
  types[2] = DPCTL_INT64_T;
  arguments[2] = &more.offset;
  CHECK(!DPCTLQueue_SubmitNDRange(mirror, queue, arguments, types, 4, all, group, 2, NULL, 0));
  CHECK(error_has("scale"));
  types[2] = DPCTL_INT16_T;
  arguments[2] = &scale;

  DPCTLSyclEventRef first =
      DPCTLQueue_SubmitNDRange(mirror, queue, arguments, types, 4, all, group, 2, &copied, 1);
  DPCTLSyclEventRef second =
      DPCTLQueue_SubmitRange(bump, queue, arguments, types, 1, &flat, 1, &first, 1);
  CHECK(finishes(DPCTLQueue_MemcpyWithEvents(queue, values, data, sizeof values, &second, 1)));
  for (int i = 0; i < count; ++i)
    CHECK(values[i] == (i - i % columns + columns - 1 - i % columns) * -3 + 1008);
  CHECK(DPCTLEvent_GetProfilingInfoStart(first) <= DPCTLEvent_GetProfilingInfoEnd(second));
  CHECK(DPCTLEvent_GetProfilingInfoEnd(second) != 0);
  CHECK(finishes(copied) && finishes(first) && finishes(second));

  DPCTLRawKernelArg_Delete(raw);
  DPCTLfree_with_context(data, context);
  DPCTLKernel_Delete(mirror);
  DPCTLKernel_Delete(bump);
}

static void test_memory(DPCTLSyclQueueRef queue, DPCTLSyclContextRef context) {
  uint64_t pair[] = {0x0102030405060708, 9}, words[6];
  DPCTLSyclUSMRef data = DPCTLaligned_alloc_device(256, sizeof words, queue);
  CHECK((uintptr_t)data % 256 == 0 && DPCTLUSM_GetPointerType(data, context) == DPCTL_USM_DEVICE);
  CHECK(DPCTLUSM_GetPointerType((DPCTLSyclUSMRef)words, context) == DPCTL_USM_UNKNOWN);
  CHECK(finishes(DPCTLQueue_Fill128(queue, data, pair, 3)));
  DPCTLEvent_Delete(DPCTLQueue_Fill16(queue, data, 0xabcd, 3));
  CHECK(finishes(DPCTLQueue_SubmitBarrier(queue)));
  CHECK(finishes(DPCTLQueue_Memcpy(queue, words, data, sizeof words)));
  CHECK(words[0] == 0x0102abcdabcdabcd && words[1] == 9 && words[4] == pair[0] && words[5] == 9);

  CHECK(!DPCTLmalloc_device(SIZE_MAX, queue) && error_has("cannot allocate"));
  CHECK(!DPCTLaligned_alloc_device(24, 8, queue) && error_has("power of two"));
  DPCTLfree_with_queue(data, queue);
  CHECK(DPCTLService_GetLastError() == NULL);
  DPCTLfree_with_queue(data, queue);
  CHECK(error_has("DPCTLfree_with_queue: "));
}

static void test_device(DPCTLSyclDeviceRef device) {
  const char* const description = DPCTLDeviceMgr_GetDeviceInfoStr(device);
  fputs(description, stdout);
  char filter[64] = "";
  CHECK(sscanf(strstr(description, "Filter string"), "Filter string %63s", filter) == 1);
  DPCTLCString_Delete(description);
  DPCTLSyclDeviceSelectorRef selector = DPCTLFilterSelector_Create(filter);
  DPCTLSyclDeviceRef again = DPCTLDevice_CreateFromSelector(selector);
  CHECK(DPCTLDevice_AreEq(device, again) && DPCTLDevice_Hash(device) == DPCTLDevice_Hash(again));
  CHECK(DPCTLDevice_HasAspect(device, cpu) == DPCTLDevice_IsCPU(device));
  CHECK(DPCTLDevice_HasAspect(device, usm_device_allocations) &&
        !DPCTLDevice_HasAspect(device, host));
  size_t units[] = {1, 0};
  CHECK(!DPCTLDevice_CreateSubDevicesByCounts(device, units, 2) && error_has("0 compute units"));
  DPCTLDevice_Delete(again);
  DPCTLDeviceSelector_Delete(selector);

  DPCTLSyclQueueRef queue = DPCTLQueue_CreateForDevice(device, NULL, DPCTL_ENABLE_PROFILING);
  DPCTLSyclContextRef context = DPCTLQueue_GetContext(queue);
  CHECK(DPCTLQueue_HasEnableProfiling(queue) && !DPCTLQueue_IsInOrder(queue));
  CHECK(DPCTLQueue_GetBackend(queue) == DPCTLDevice_GetBackend(device));
  DPCTLQueueMgr_PushQueue(queue);
  CHECK(DPCTLQueueMgr_IsCurrentQueue(queue) && DPCTLQueueMgr_GetQueueStackSize() == 1);
  DPCTLQueueMgr_PopQueue();
  CHECK(DPCTLQueueMgr_GlobalQueueIsCurrent());

  test_kernels(queue, context, device);
  test_memory(queue, context);
  DPCTLContext_Delete(context);
  DPCTLQueue_Delete(queue);
}

int main(void) {
  CHECK(DPCTLService_GetLastError() == NULL);
  CHECK(!DPCTLQueue_CreateForDevice(NULL, NULL, 0) && error_has("`device` is null"));
  CHECK(!DPCTLFilterSelector_Create("cuda:gpi") && error_has("gpi"));
  CHECK(DPCTLDeviceMgr_GetNumDevices(DPCTL_NATIVE_CPU | DPCTL_GPU) == 0);

  DPCTLDeviceVectorRef devices = DPCTLDeviceMgr_GetDevices(DPCTL_ALL);
  const size_t device_count = DPCTLDeviceVector_Size(devices);
  CHECK(device_count > 0 && !DPCTLDeviceVector_GetAt(devices, device_count) && error_has("list"));
  for (size_t index = 0; index < device_count; ++index) {
    DPCTLSyclDeviceRef device = DPCTLDeviceVector_GetAt(devices, index);
    CHECK(DPCTLDeviceMgr_GetPositionInDevices(device, DPCTL_ALL_BACKENDS) == (int)index);
    test_device(device);
    DPCTLDevice_Delete(device);
  }
  DPCTLDeviceVector_Delete(devices);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
