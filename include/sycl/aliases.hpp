// Short names for scalars, vecs and marrays.
#pragma once

#include <cstdint>

#include <sycl/byte.hpp>
#include <sycl/half_type.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace sycl {

using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define SPOKE_SIZED_ALIASES(name, array, T) \
  using name##2 = array<T, 2>;              \
  using name##3 = array<T, 3>;              \
  using name##4 = array<T, 4>;              \
  using name##8 = array<T, 8>;              \
  using name##16 = array<T, 16>;
#define SPOKE_ALIASES(name, T)            \
  SPOKE_SIZED_ALIASES(name, vec, T)       \
  SPOKE_SIZED_ALIASES(m##name, marray, T) \
  SPOKE_SIZED_ALIASES(cl_##name, vec, T)  \
  namespace opencl {                      \
  using cl_##name = T;                    \
  }                                       \
  using opencl::cl_##name;
SPOKE_ALIASES(char, std::int8_t)
SPOKE_ALIASES(uchar, std::uint8_t)
SPOKE_ALIASES(short, std::int16_t)
SPOKE_ALIASES(ushort, std::uint16_t)
SPOKE_ALIASES(int, std::int32_t)
SPOKE_ALIASES(uint, std::uint32_t)
SPOKE_ALIASES(long, std::int64_t)
SPOKE_ALIASES(ulong, std::uint64_t)
SPOKE_ALIASES(half, half)
SPOKE_ALIASES(float, float)
SPOKE_ALIASES(double, double)
SPOKE_SIZED_ALIASES(mbool, marray, bool)
SPOKE_SIZED_ALIASES(schar, vec, schar)
SPOKE_SIZED_ALIASES(longlong, vec, longlong)
SPOKE_SIZED_ALIASES(ulonglong, vec, ulonglong)
#undef SPOKE_ALIASES
#undef SPOKE_SIZED_ALIASES

namespace opencl {
using cl_bool = bool;
}

}  // namespace sycl
