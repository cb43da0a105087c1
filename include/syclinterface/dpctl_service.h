// Errors and their log.
#pragma once

#include "dpctl_data_types.h"

DPCTL_C_EXTERN_C_BEGIN

// Why this thread's latest failed call failed, or null if none has. Success leaves it alone. The
// text belongs to the library, and lasts until the thread's next failure. Spoke adds these two.
DPCTL_API const char* DPCTLService_GetLastError(void);
DPCTL_API void DPCTLService_ClearLastError(void);

// The version of the clang that spoke++ runs.
DPCTL_API const char* DPCTLService_GetDPCPPVersion(void);

// Appends every error to `folder`/`name`.log, or writes it to stderr if `folder` is null.
DPCTL_API void DPCTLService_InitLogger(const char* name, const char* folder);
DPCTL_API void DPCTLService_ShutdownLogger(void);

DPCTL_C_EXTERN_C_END
