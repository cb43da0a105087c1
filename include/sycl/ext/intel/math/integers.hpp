// Bit counts, and the other intrinsics on one integer.
#pragma once

#include <cstdint>

#include <sycl/common_functions.hpp>
#include <sycl/integer_functions.hpp>

namespace sycl::ext::intel::math {

#define SPOKE_UNARY(name, Result, T, ...) \
  template <typename = T>                 \
  Result name(T x) {                      \
    return __VA_ARGS__;                   \
  }
SPOKE_UNARY(brev, unsigned, unsigned, __builtin_bitreverse32(x))
SPOKE_UNARY(brevll, unsigned long long, unsigned long long, __builtin_bitreverse64(x))
SPOKE_UNARY(clz, int, int, sycl::clz(x))
SPOKE_UNARY(clzll, int, long long, static_cast<int>(sycl::clz(x)))
SPOKE_UNARY(ffs, int, int, __builtin_ffs(x))
SPOKE_UNARY(ffsll, int, long long, __builtin_ffsll(x))
SPOKE_UNARY(popc, int, unsigned, __builtin_popcount(x))
SPOKE_UNARY(popcll, int, unsigned long long, __builtin_popcountll(x))
#undef SPOKE_UNARY

#define SPOKE_BINARY(name, T, ...) \
  template <typename = T>          \
  T name(T x, T y) {               \
    return __VA_ARGS__;            \
  }
SPOKE_BINARY(max, int, sycl::max(x, y))
SPOKE_BINARY(min, int, sycl::min(x, y))
SPOKE_BINARY(umax, unsigned, sycl::max(x, y))
SPOKE_BINARY(umin, unsigned, sycl::min(x, y))
SPOKE_BINARY(llmax, long long, sycl::max(x, y))
SPOKE_BINARY(llmin, long long, sycl::min(x, y))
SPOKE_BINARY(ullmax, unsigned long long, sycl::max(x, y))
SPOKE_BINARY(ullmin, unsigned long long, sycl::min(x, y))
SPOKE_BINARY(hadd, int, sycl::hadd(x, y))
SPOKE_BINARY(uhadd, unsigned, sycl::hadd(x, y))
SPOKE_BINARY(rhadd, int, sycl::rhadd(x, y))
SPOKE_BINARY(urhadd, unsigned, sycl::rhadd(x, y))
SPOKE_BINARY(mulhi, int, sycl::mul_hi(x, y))
SPOKE_BINARY(umulhi, unsigned, sycl::mul_hi(x, y))
SPOKE_BINARY(mul64hi, long long, sycl::mul_hi(x, y))
SPOKE_BINARY(umul64hi, unsigned long long, sycl::mul_hi(x, y))
SPOKE_BINARY(umul24, unsigned, (x & 0xffffffU) * (y & 0xffffffU))
SPOKE_BINARY(mul24, int,
             static_cast<int>((((x & 0xffffffU) ^ 0x800000U) - 0x800000U) *
                              (((y & 0xffffffU) ^ 0x800000U) - 0x800000U)))
#undef SPOKE_BINARY

inline unsigned usad(unsigned x, unsigned y, unsigned sum) { return sum + (x < y ? y - x : x - y); }
inline unsigned sad(int x, int y, unsigned sum) {
  return usad(x ^ 0x80000000U, y ^ 0x80000000U, sum);
}

// Each hexadecimal digit of `choice` picks one of the eight bytes.
inline unsigned byte_perm(unsigned low, unsigned high, unsigned choice) {
  const std::uint64_t bytes = std::uint64_t{high} << 32U | low;
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= static_cast<unsigned>(bytes >> 8 * (choice >> 4 * i & 7U) & 0xffU) << 8 * i;
  return result;
}

}  // namespace sycl::ext::intel::math
