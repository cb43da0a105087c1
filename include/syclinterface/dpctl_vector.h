// Lists of handles. A list holds its own copies, and `_GetAt` returns another.
#pragma once

#include "dpctl_sycl_types.h"

#define DPCTL_DECLARE_VECTOR(Kind)                                                      \
  typedef struct DPCTL##Kind##Vector* DPCTL##Kind##VectorRef;                           \
  DPCTL_API DPCTL##Kind##VectorRef DPCTL##Kind##Vector_Create(void);                    \
  DPCTL_API DPCTL##Kind##VectorRef DPCTL##Kind##Vector_CreateFromArray(                 \
      size_t count, DPCTLSycl##Kind##Ref* elements);                                    \
  DPCTL_API void DPCTL##Kind##Vector_Delete(DPCTL##Kind##VectorRef list);               \
  DPCTL_API void DPCTL##Kind##Vector_Clear(DPCTL##Kind##VectorRef list);                \
  DPCTL_API size_t DPCTL##Kind##Vector_Size(DPCTL##Kind##VectorRef list);               \
  DPCTL_API DPCTLSycl##Kind##Ref DPCTL##Kind##Vector_GetAt(DPCTL##Kind##VectorRef list, \
                                                           size_t index);
