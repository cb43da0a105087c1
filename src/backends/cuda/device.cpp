#include "backends/cuda/device.hpp"

#include <algorithm>
#include <array>

#include "support/ptx_entry.hpp"

namespace spoke::cuda {
namespace {

// Volta brought the memory model and the independent threads that SYCL's atomics need.
constexpr std::uint32_t oldest_major_capability = 7;

constexpr std::uint32_t nvidia_pci_id = 0x10de;

std::uint64_t max_closure_bytes(std::uint32_t ptx) {
  constexpr std::uint64_t padded_frame_bytes = 128;
  static_assert(sizeof(ptx_frame) <= padded_frame_bytes);
  const std::uint64_t parameter_bytes = ptx >= 81 ? 32764 : 4096;
  return parameter_bytes - padded_frame_bytes;
}

}  // namespace

std::uint32_t driver_version::newest_ptx() const {
  const int major = number / 1000;
  const int minor = number % 1000 / 10;
  // CUDA 12.6 brought no new PTX, so later 12.x releases are one behind.
  const int ptx_minor = major == 12 && minor >= 6 ? minor - 1 : minor;
  return (major - 4) * 10 + std::min(ptx_minor, 9);
}

device::device(int ordinal, driver_version version, const math_library& math) {
  constexpr std::string_view action = "query an NVIDIA GPU";
  std::array<char, 256> name{};
  std::size_t memory_bytes = 0;
  check(driver.get_device(&handle_, ordinal), action);
  check(driver.get_device_name(name.data(), name.size() - 1, handle_), action);
  check(driver.get_device_memory(&memory_bytes, handle_), action);

  using enum device_attribute;
  const std::uint32_t major = attribute(compute_capability_major);
  const std::uint32_t minor = attribute(compute_capability_minor);
  if (major < oldest_major_capability)
    fail(error_kind::runtime, "{} has compute capability {}.{}, and Spoke needs {}.0 or later.",
         name.data(), major, minor, oldest_major_capability);

  target_.format = code_format::ptx;
  target_.architecture = fmt::format("sm_{}{}", major, minor);
  target_.format_version = version.newest_ptx();
  target_.math_library = math.path;
  target_.identity = fmt::format("{}; {}", version.text(), math.identity);

  info_.type = backend::device_type::gpu;
  info_.name = name.data();
  info_.vendor = "NVIDIA Corporation";
  info_.version = fmt::format("{}.{}", major, minor);
  info_.driver_version = version.text();
  info_.vendor_id = nvidia_pci_id;
  info_.compute_units = attribute(multiprocessor_count);
  info_.clock_mhz = attribute(clock_khz) / 1000;
  info_.max_group_size = ptx_max_group_size;
  info_.max_local_size = {ptx_max_group_size, ptx_max_group_size, ptx_max_group_size};
  info_.sub_group_sizes = {ptx_warp_size};
  info_.default_sub_group_size = ptx_warp_size;
  info_.max_closure_bytes = max_closure_bytes(target_.format_version);
  info_.global_memory_bytes = memory_bytes;
  info_.max_allocation_bytes = memory_bytes;
  info_.local_memory_bytes = attribute(max_shared_memory_with_opt_in) - ptx_collective_bytes;
  info_.cache_bytes = attribute(l2_cache_size);
  info_.cache_line_bytes = 128;
  info_.error_correction = attribute(ecc_enabled) != 0;
  info_.atomic_host_allocations = attribute(host_native_atomics) != 0;
  info_.atomic_shared_allocations = attribute(concurrent_managed_access) != 0;
}

context_handle device::primary_context() {
  const std::scoped_lock lock(mutex_);
  if (primary_context_ == nullptr) {
    context_handle retained = nullptr;
    check(driver.retain_primary_context(&retained, handle_), "start using " + info_.name);
    primary_context_ = retained;
  }
  return primary_context_;
}

std::uint32_t device::attribute(device_attribute which) const {
  int value = 0;
  check(driver.get_device_attribute(&value, which, handle_), "query an NVIDIA GPU");
  return value;
}

}  // namespace spoke::cuda
