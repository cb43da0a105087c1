// What the runtime asks of the compiler library, and what it gets back. Both come from one build.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/launch_facts.hpp"

namespace spoke {

enum class launch_kind : std::uint8_t { single_task, range, nd_range };

// By axis: SYCL's last dimension comes first, and unused axes are 1.
using extent = std::array<std::uint64_t, 3>;

// What compiled code may assume of every launch that uses it.
struct kernel_variant {
  launch_kind kind = launch_kind::single_task;
  std::uint8_t dimensions = 1;
  bool small_indices = false;  // the launch has at most `small_index_limit` work-items
  bool short_rows = false;     // a range of several dimensions, below `short_row_limit` on axis 0
  std::array<std::uint32_t, 3> local_size{};  // all 0 if not assumed

  bool operator==(const kernel_variant&) const = default;
};

// Leaves room to round a launch up to whole groups or vectors within an int.
inline constexpr std::uint64_t small_index_limit = (1ULL << 31) - (1ULL << 16);
inline constexpr std::uint64_t short_row_limit = 8;

enum class code_format : std::uint8_t { cpu_shared_object, ptx, opencl_ptx, spirv };

// What a device that takes SPIR-V can do. Its pointers are 64 bits wide.
struct spirv_features {
  bool fp16 = false;
  bool fp64 = false;
  bool atomic64 = false;           // cl_khr_int64_base_atomics and cl_khr_int64_extended_atomics
  bool float_atomic_add = false;   // cl_ext_float_atomics: on float, in global and local memory
  bool system_scope = false;       // atomics and fences may have the scope of all devices
  bool generic_addresses = false;  // and program-scope variables in global memory
  std::uint32_t max_group_size = 0;
};

// All of it is part of the cache key. For SPIR-V, `architecture` names the device in messages, and
// `format_version` is the newest that the driver reads, 14 for 1.4.
struct compile_target {
  code_format format = code_format::cpu_shared_object;
  std::string architecture;          // "x86-64", "x86-64-v2" to "x86-64-v4", or "sm_90" and its kin
  std::uint32_t format_version = 0;  // PTX: the newest that the driver reads, 87 for 8.7
  bool vectorize = true;             // CPU: false selects the width-1 path
  std::string math_library;          // PTX: the path of the bitcode to take math from
  std::string identity;  // whatever else the code depends on: CPU model, driver, library version
  spirv_features spirv{};
};

struct compile_request {
  std::string_view bitcode;
  std::string_view symbol;
  std::string_view source_name;
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  std::uint32_t sub_group_size = 0;  // the kernel's required size, or the device's default
  kernel_variant variant;
  compile_target target;
  assumptions assumed{};  // no facts, except for a specialised variant
};

// Facts about compiled code that its backend needs. Cached as bytes.
struct kernel_properties {
  std::uint64_t reserved_local_bytes = 0;  // local memory that the code itself uses
  std::uint64_t workspace_bytes = 0;       // CPU: see cpu_entry.hpp
  std::uint64_t workspace_bytes_per_item = 0;
  std::uint64_t instructions_per_item = 0;  // an estimate; 0 if the kernel has a loop
  std::uint64_t may_fail = 0;               // PTX, SPIR-V: 1 if a work-item can report a failure
  std::uint64_t flat_groups = 0;            // SPIR-V: see spirv_entry.hpp
  std::uint64_t has_global_atomics = 0;     // PTX: 1 if it updates any but local memory atomically
  std::uint64_t math_lanes = 0;     // CPU: the work-items in a register, which can affect rounding
  std::uint64_t scalar_math = 0;    // CPU: approximations made outside vectors, which can too
  std::uint64_t work_per_item = 0;  // instructions, with a guess at how often loops repeat
  std::uint64_t has_loop = 0;
  wanted_facts wanted{};
  std::array<char, 512> remarks{};  // for SPOKE_REPORT: lines of text, then a zero
};

struct compiled_kernel {
  std::string code;
  kernel_properties properties;
  bool lacks_aspect = false;  // after a failure: the kernel needs what the device does not have
};

// The function that compiled code exports, in every format.
inline constexpr const char* compiled_entry_name = "spoke_kernel";

}  // namespace spoke

// The compiler library's one export. Thread-safe. On failure, returns false and fills `message`.
extern "C" __attribute__((visibility("default"))) bool spoke_compile(
    const spoke::compile_request& request, spoke::compiled_kernel& result,
    std::string& message) noexcept;
