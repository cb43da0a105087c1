// The part of OpenMP's interface that the stand-in runtime has, with OpenMP 5.2's values.
#pragma once

#include <cstddef>
#include <cstdint>

#define omp_interop_none nullptr
using omp_interop_t = void*;

enum omp_interop_property_t {
  omp_ipr_fr_id = -1,
  omp_ipr_device = -7,
  omp_ipr_device_context = -8,
  omp_ipr_targetsync = -9
};
enum omp_interop_rc_t {
  omp_irc_no_value = 1,
  omp_irc_success = 0,
  omp_irc_type_int = -3,
  omp_irc_type_ptr = -4,
  omp_irc_other = -6
};
enum omp_interop_fr_t {
  omp_ifr_cuda = 1,
  omp_ifr_opencl = 3,
  omp_ifr_hip = 5,
  omp_ifr_level_zero = 6
};

// What an omp_interop_t points to.
struct stand_in_interop {
  omp_interop_fr_t runtime;
  void* device = nullptr;
  void* context = nullptr;
  void* targetsync = nullptr;
};

#pragma GCC visibility push(default)
extern "C" {
std::intptr_t omp_get_interop_int(omp_interop_t, omp_interop_property_t, int* result);
void* omp_get_interop_ptr(omp_interop_t, omp_interop_property_t, int* result);

// These work on Level Zero's first device. The first two stand for the `interop` construct.
omp_interop_t stand_in_init(bool with_targetsync);
void stand_in_destroy(omp_interop_t);
void* omp_target_alloc(std::size_t bytes, int device);
void omp_target_free(void* memory, int device);
int omp_target_memcpy(void* to, const void* from, std::size_t bytes, std::size_t to_offset,
                      std::size_t from_offset, int to_device, int from_device);
}
#pragma GCC visibility pop
