// What kernel code may ask of a device. Each target lowers calls to these by name, so the names,
// signatures and enumerator values are part of the image format: add, never change.
//
// An axis is 0, 1 or 2, and axis 0 varies fastest: it is SYCL's last dimension. Axes that a
// launch does not use have size 1. Every axis, `operation` and collective `scope` argument must be
// a constant once the kernel is inlined.
//
// Built-ins without a body throw when called on the host. Those with one run it on the host.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spoke::abi {

enum class scope : int { work_item, sub_group, work_group, device, system };
enum class order : int { relaxed, acquire, release, acq_rel, seq_cst };

// `min` and `max` are signed on integers. Collectives take all but `exchange`; atomics take all
// but `multiply`. Floating-point values take `add`, `multiply`, `min` and `max`.
enum class operation : int {
  add,
  multiply,
  min,
  max,
  unsigned_min,
  unsigned_max,
  bit_and,
  bit_or,
  bit_xor,
  exchange
};

// Dynamic local memory and scratch memory start on this boundary.
inline constexpr std::size_t builtin_memory_alignment = 128;

// Scratch memory starts with this many bytes that are zero when a kernel starts, and that it must
// leave zero. The rest is unspecified.
inline constexpr std::size_t zeroed_scratch_bytes = 128;

}  // namespace spoke::abi

extern "C" {

// True in kernels. Code behind `if (!__spoke_on_device())` is left out of the image.
inline bool __spoke_on_device() noexcept { return false; }

// In range and nd_range kernels.
std::size_t __spoke_global_id(int axis);
std::size_t __spoke_global_size(int axis);

// In nd_range kernels only, as is everything down to the collectives. Sub-groups are runs of
// consecutive linear local ids; only a group's last one may be partial.
std::size_t __spoke_local_id(int axis);
std::size_t __spoke_local_size(int axis);
std::size_t __spoke_group_id(int axis);
std::size_t __spoke_group_count(int axis);
std::uint32_t __spoke_sub_group_id();
std::uint32_t __spoke_sub_group_local_id();
std::uint32_t __spoke_sub_group_max_size();

void* __spoke_local_memory();    // `launch::local_memory_bytes`, one block for each work-group
void* __spoke_scratch_memory();  // `launch::scratch_bytes`, one block for the whole launch

// Waits for the sub-group or work-group, and orders memory within it.
void __spoke_barrier(spoke::abi::scope);

// The value that sub-group member `source` passed; unspecified if there is no such member.
std::uint32_t __spoke_shuffle_i32(std::uint32_t value, std::uint32_t source);
std::uint64_t __spoke_shuffle_i64(std::uint64_t value, std::uint32_t source);

// Bit i is the predicate of sub-group member i.
std::uint64_t __spoke_ballot(bool predicate);

// Collectives over a sub-group or work-group. `source` is a linear id within it, the same for all
// members. An exclusive scan gives the first member the operation's identity.
#define SPOKE_DECLARE_COLLECTIVES(suffix, T)                                            \
  T __spoke_broadcast_##suffix(spoke::abi::scope, T value, std::uint32_t source);       \
  T __spoke_reduce_##suffix(spoke::abi::scope, T value, spoke::abi::operation);         \
  T __spoke_inclusive_scan_##suffix(spoke::abi::scope, T value, spoke::abi::operation); \
  T __spoke_exclusive_scan_##suffix(spoke::abi::scope, T value, spoke::abi::operation);
SPOKE_DECLARE_COLLECTIVES(i32, std::uint32_t)
SPOKE_DECLARE_COLLECTIVES(i64, std::uint64_t)
SPOKE_DECLARE_COLLECTIVES(f32, float)
SPOKE_DECLARE_COLLECTIVES(f64, double)
#undef SPOKE_DECLARE_COLLECTIVES

// Atomics, in any kernel. `update` and `compare_exchange` return the value found. An order or
// scope that is not a constant counts as the strongest.
#define SPOKE_DECLARE_ATOMIC_UPDATE(suffix, T)                                   \
  T __spoke_atomic_update_##suffix(void* object, T value, spoke::abi::operation, \
                                   spoke::abi::order, spoke::abi::scope);
#define SPOKE_DECLARE_ATOMICS(suffix, T)                                                           \
  SPOKE_DECLARE_ATOMIC_UPDATE(suffix, T)                                                           \
  T __spoke_atomic_load_##suffix(const void* object, spoke::abi::order, spoke::abi::scope);        \
  void __spoke_atomic_store_##suffix(void* object, T value, spoke::abi::order, spoke::abi::scope); \
  T __spoke_atomic_compare_exchange_##suffix(void* object, T expected, T desired,                  \
                                             spoke::abi::order success, spoke::abi::order failure, \
                                             spoke::abi::scope);
SPOKE_DECLARE_ATOMICS(i32, std::uint32_t)
SPOKE_DECLARE_ATOMICS(i64, std::uint64_t)
SPOKE_DECLARE_ATOMIC_UPDATE(f32, float)
SPOKE_DECLARE_ATOMIC_UPDATE(f64, double)
#undef SPOKE_DECLARE_ATOMICS
#undef SPOKE_DECLARE_ATOMIC_UPDATE

void __spoke_fence(spoke::abi::order, spoke::abi::scope);

// Ends the calling work-item. The launch reports `message`, a string constant, as an asynchronous
// error, and the device stays usable.
[[noreturn]] void __spoke_fail(const char* message);

// Whether a pointer that the caller may use is to its own private memory, captures included, or to
// its group's local memory. All other memory is global.
bool __spoke_is_private(const void* pointer) noexcept;
bool __spoke_is_local(const void* pointer) noexcept;

// Other math reaches a device as calls to the C library's names, or as LLVM intrinsics. A target
// may replace the bodies below with its own instructions, within SYCL's precision for each.
inline float __spoke_math_rsqrt_f32(float x) noexcept { return 1.0f / __builtin_sqrtf(x); }
inline double __spoke_math_rsqrt_f64(double x) noexcept { return 1.0 / __builtin_sqrt(x); }
inline float __spoke_math_native_sin(float x) noexcept { return __builtin_sinf(x); }
inline float __spoke_math_native_cos(float x) noexcept { return __builtin_cosf(x); }
inline float __spoke_math_native_exp(float x) noexcept { return __builtin_expf(x); }
inline float __spoke_math_native_exp2(float x) noexcept { return __builtin_exp2f(x); }
inline float __spoke_math_native_log(float x) noexcept { return __builtin_logf(x); }
inline float __spoke_math_native_log2(float x) noexcept { return __builtin_log2f(x); }
inline float __spoke_math_native_sqrt(float x) noexcept { return __builtin_sqrtf(x); }
inline float __spoke_math_native_rsqrt(float x) noexcept { return 1.0f / __builtin_sqrtf(x); }
inline float __spoke_math_native_divide(float x, float y) noexcept { return x / y; }

}  // extern "C"
