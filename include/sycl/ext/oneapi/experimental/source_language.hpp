// The languages and versions that a device can be asked about.
#pragma once

#include <cstdint>
#include <string>

#include <sycl/abi/sources.hpp>

namespace sycl::ext::oneapi::experimental {

// The last is Spoke's own: LLVM IR for the spir64 target, as text or as bitcode.
enum class source_language : int { opencl, spirv, sycl, ext_spoke_llvm_ir };

struct cl_version {
  unsigned major : 10;
  unsigned minor : 10;
  unsigned patch : 12;
};

inline constexpr cl_version opencl_c_1_0 = {1, 0, 0};
inline constexpr cl_version opencl_c_1_1 = {1, 1, 0};
inline constexpr cl_version opencl_c_1_2 = {1, 2, 0};
inline constexpr cl_version opencl_c_2_0 = {2, 0, 0};
inline constexpr cl_version opencl_c_3_0 = {3, 0, 0};

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

inline spoke::abi::text text_of(const std::string& text) noexcept {
  return {text.data(), text.size()};
}

constexpr std::uint32_t pack_version(ext::oneapi::experimental::cl_version version) noexcept {
  return std::uint32_t{version.major} << 22U | std::uint32_t{version.minor} << 12U | version.patch;
}

constexpr ext::oneapi::experimental::cl_version unpack_version(std::uint32_t packed) noexcept {
  return {packed >> 22U, packed >> 12U & 0x3ffU, packed & 0xfffU};
}

}  // namespace sycl::detail
