// Frees the text and the arrays that other functions return.
#pragma once

#include "dpctl_data_types.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_API void DPCTLCString_Delete(const char* text);
DPCTL_API void DPCTLSize_t_Array_Delete(size_t* array);

DPCTL_C_EXTERN_C_END
