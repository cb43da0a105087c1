#include "interop/openmp/omp.h"

std::intptr_t omp_get_interop_int(omp_interop_t interop, omp_interop_property_t which,
                                  int* result) {
  *result = which == omp_ipr_fr_id ? omp_irc_success : omp_irc_type_ptr;
  return which == omp_ipr_fr_id ? static_cast<stand_in_interop*>(interop)->runtime : 0;
}

// As in LLVM's runtime, what comes with a failure need not be null.
void* omp_get_interop_ptr(omp_interop_t interop, omp_interop_property_t which, int* result) {
  const auto& handles = *static_cast<stand_in_interop*>(interop);
  void* const found = which == omp_ipr_device           ? handles.device
                      : which == omp_ipr_device_context ? handles.context
                      : which == omp_ipr_targetsync     ? handles.targetsync
                                                        : nullptr;
  *result = which == omp_ipr_fr_id ? omp_irc_type_int
            : found != nullptr     ? omp_irc_success
                                   : omp_irc_no_value;
  return found != nullptr ? found : interop;
}
