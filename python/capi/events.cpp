// Events.
#include "handles.hpp"

using namespace spoke::capi;

DPCTLSyclEventRef DPCTLEvent_Create() {
  return guarded([] { return give(sycl::event()); });
}

void DPCTLEvent_Wait(DPCTLSyclEventRef event) {
  guarded([&] { SPOKE_OBJECT(event).wait(); });
}

void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef event) {
  guarded([&] { SPOKE_OBJECT(event).wait_and_throw(); });
}

DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef event) {
  return guarded([&] {
    using sycl::info::event_command_status;
    const auto status = SPOKE_OBJECT(event).get_info<sycl::info::event::command_execution_status>();
    if (status == event_command_status::complete) return DPCTL_COMPLETE;
    return status == event_command_status::running ? DPCTL_RUNNING : DPCTL_SUBMITTED;
  });
}

DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef event) {
  return guarded([&] { return give_list(SPOKE_OBJECT(event).get_wait_list()); });
}

#define SPOKE_EVENT_TIME(Name, descriptor)                                                      \
  uint64_t DPCTLEvent_GetProfilingInfo##Name(DPCTLSyclEventRef event) {                         \
    return guarded([&] {                                                                        \
      return SPOKE_OBJECT(event).get_profiling_info<sycl::info::event_profiling::descriptor>(); \
    });                                                                                         \
  }

SPOKE_EVENT_TIME(Submit, command_submit)
SPOKE_EVENT_TIME(Start, command_start)
SPOKE_EVENT_TIME(End, command_end)
