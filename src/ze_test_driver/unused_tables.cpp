// A loader may refuse a driver that lacks one of the tables of version 1.4. These stay empty, so it
// answers for them that the function is not there.
#include <level_zero/ze_api.h>

#define SPOKE_EMPTY(api, name)                                                                 \
  extern "C" ZE_DLLEXPORT ze_result_t api##Get##name##ProcAddrTable(ze_api_version_t, void*) { \
    return ZE_RESULT_SUCCESS;                                                                  \
  }

// clang-format off
SPOKE_EMPTY(ze, DeviceExp) SPOKE_EMPTY(ze, EventExp) SPOKE_EMPTY(ze, FabricEdgeExp)
SPOKE_EMPTY(ze, FabricVertexExp) SPOKE_EMPTY(ze, Image) SPOKE_EMPTY(ze, ImageExp)
SPOKE_EMPTY(ze, PhysicalMem) SPOKE_EMPTY(ze, Sampler) SPOKE_EMPTY(ze, VirtualMem)

SPOKE_EMPTY(zes, Device) SPOKE_EMPTY(zes, Diagnostics) SPOKE_EMPTY(zes, Driver)
SPOKE_EMPTY(zes, Engine) SPOKE_EMPTY(zes, FabricPort) SPOKE_EMPTY(zes, Fan)
SPOKE_EMPTY(zes, Firmware) SPOKE_EMPTY(zes, Frequency) SPOKE_EMPTY(zes, Led)
SPOKE_EMPTY(zes, Memory) SPOKE_EMPTY(zes, PerformanceFactor) SPOKE_EMPTY(zes, Power)
SPOKE_EMPTY(zes, Psu) SPOKE_EMPTY(zes, Ras) SPOKE_EMPTY(zes, Scheduler)
SPOKE_EMPTY(zes, Standby) SPOKE_EMPTY(zes, Temperature)

SPOKE_EMPTY(zet, CommandList) SPOKE_EMPTY(zet, Context) SPOKE_EMPTY(zet, Debug)
SPOKE_EMPTY(zet, Device) SPOKE_EMPTY(zet, Kernel) SPOKE_EMPTY(zet, Metric)
SPOKE_EMPTY(zet, MetricGroup) SPOKE_EMPTY(zet, MetricGroupExp) SPOKE_EMPTY(zet, MetricQuery)
SPOKE_EMPTY(zet, MetricQueryPool) SPOKE_EMPTY(zet, MetricStreamer) SPOKE_EMPTY(zet, Module)
SPOKE_EMPTY(zet, TracerExp)
    // clang-format on
