#include "backends/cuda/device.hpp"

#include <array>
#include <charconv>

#include "backends/cuda/discover.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::cuda {
namespace {

std::uint64_t max_closure_bytes(std::uint32_t ptx) {
  const std::uint64_t parameter_bytes = ptx >= 81 ? 32764 : 4096;
  return parameter_bytes - nvidia::reserved_parameter_bytes;
}

}  // namespace

std::optional<backend::named_target> target_named(const std::string& name) {
  if (!name.starts_with("sm_")) return std::nullopt;
  std::uint16_t number = 0;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data() + 3, end, number).ptr != end ||
      number / 10 < nvidia::oldest_major_capability)
    return std::nullopt;
  // The oldest driver that takes large closures, or that knows the GPU.
  const nvidia::driver_version version{number < 100 ? 12010 : 12080};
  const compile_target target = nvidia::target_of(code_format::ptx, number / 10, number % 10,
                                                  version, nvidia::find_math_library());
  return {{target, ptx_warp_size, max_closure_bytes(target.format_version)}};
}

device::device(int ordinal, nvidia::driver_version version, const nvidia::math_library& math) {
  constexpr std::string_view action = "query an NVIDIA GPU";
  std::array<char, 256> name{};
  std::size_t memory_bytes = 0;
  check(driver.get_device(&handle_, ordinal), action);
  check(driver.get_device_name(name.data(), name.size() - 1, handle_), action);
  check(driver.get_device_memory(&memory_bytes, handle_), action);

  using enum device_attribute;
  const std::uint32_t major = attribute(compute_capability_major);
  const std::uint32_t minor = attribute(compute_capability_minor);
  if (major < nvidia::oldest_major_capability)
    fail(
        error_kind::runtime,
        "{} has compute capability {}.{}, and Spoke needs {}.0 or later. Use a Volta or later GPU.",
        name.data(), major, minor, nvidia::oldest_major_capability);

  target_ = nvidia::target_of(code_format::ptx, major, minor, version, math);

  info_.type = backend::device_type::gpu;
  info_.name = name.data();
  info_.vendor = "NVIDIA Corporation";
  info_.version = fmt::format("{}.{}", major, minor);
  info_.driver_version = version.text();
  info_.uuid.resize(16);
  if (driver.get_device_uuid(info_.uuid.data(), handle_) != status::success) info_.uuid.clear();
  info_.vendor_id = nvidia::pci_vendor_id;
  info_.compute_units = attribute(multiprocessor_count);
  info_.clock_mhz = attribute(clock_khz) / 1000;
  nvidia::describe_groups(info_);
  info_.max_closure_bytes = max_closure_bytes(target_.format_version);
  info_.global_memory_bytes = memory_bytes;
  info_.max_allocation_bytes = memory_bytes;
  info_.local_memory_bytes = attribute(max_shared_memory_with_opt_in) - ptx_collective_bytes;
  info_.cache_bytes = attribute(l2_cache_size);
  info_.cache_line_bytes = 128;
  info_.timer_nanoseconds = 500;  // as CUDA documents its events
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

void device::offer_primary_context() {
  const std::scoped_lock lock(mutex_);
  context_handle current = nullptr;
  driver.get_current_context(&current);
  if (current == nullptr && primary_context_ != nullptr)
    driver.set_current_context(primary_context_);
}

backend::peer_support device::support_for_peer(const backend::device& peer) const {
  const device_handle other = static_cast<const device&>(peer).handle_;
  int access = 0;
  int atomics = 0;
  if (driver.can_access_peer(&access, handle_, other) != status::success || access == 0) return {};
  driver.get_link_attribute(&atomics, link_attribute::native_atomics, handle_, other);
  return {true, atomics != 0};
}

// Another library may have made the same change already.
void device::set_peer_access(backend::device& peer, bool enabled) {
  context_handle other = static_cast<device&>(peer).primary_context();
  const context_scope scope(primary_context());
  const status result =
      enabled ? driver.enable_peer_access(other, 0) : driver.disable_peer_access(other);
  if (result != status::peer_access_already_enabled && result != status::peer_access_not_enabled)
    check(result, fmt::format("change the access of {} to {}", info_.name, peer.info().name));
}

std::uint64_t device::free_memory_bytes() {
  const context_scope scope(primary_context());
  std::size_t free = 0;
  std::size_t total = 0;
  check(driver.get_free_memory(&free, &total), "ask for the free memory of " + info_.name);
  return free;
}

std::uint32_t device::memory_clock_mhz() const {
  return attribute(device_attribute::memory_clock_khz) / 1000;
}

std::uint32_t device::memory_bus_bits() const {
  return attribute(device_attribute::memory_bus_bits);
}

std::uint32_t device::pci_address() const {
  using enum device_attribute;
  return attribute(pci_domain) << 16U | attribute(pci_bus) << 8U | attribute(pci_device);
}

std::uint32_t device::attribute(device_attribute which) const {
  int value = 0;
  check(driver.get_device_attribute(&value, which, handle_), "query an NVIDIA GPU");
  return value;
}

}  // namespace spoke::cuda
