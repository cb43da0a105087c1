// An OpenMP runtime that hands out Level Zero's handles. It has one interop object at a time.
#include <optional>

#include "interop/level_zero_handles.hpp"
#include "interop/openmp/omp.h"

namespace {

std::optional<test::level_zero_handles> handles;
stand_in_interop object{omp_ifr_level_zero};

}  // namespace

omp_interop_t stand_in_init(bool with_targetsync) {
  handles.emplace();
  object.device = handles->device;
  object.context = handles->context;
  object.targetsync =
      with_targetsync ? handles->create_list(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS) : nullptr;
  return &object;
}

void stand_in_destroy(omp_interop_t) {
  if (object.targetsync != nullptr)
    test::ze(zeCommandListDestroy(static_cast<ze_command_list_handle_t>(object.targetsync)));
  handles->destroy();
}

void* omp_target_alloc(std::size_t bytes, int) { return handles->allocate(bytes); }

void omp_target_free(void* memory, int) { test::ze(zeMemFree(handles->context, memory)); }

int omp_target_memcpy(void* to, const void* from, std::size_t bytes, std::size_t to_offset,
                      std::size_t from_offset, int, int) {
  handles->copy(static_cast<char*>(to) + to_offset, static_cast<const char*>(from) + from_offset,
                bytes);
  return 0;
}
