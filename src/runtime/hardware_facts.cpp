#include "runtime/hardware_facts.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <limits>

#include <sycl/abi/extensions.hpp>
#include <sycl/aspect.hpp>

#include "backend/hardware.hpp"
#include "runtime/discovery.hpp"
#include "runtime/errors.hpp"
#include "runtime/kernels/digest.hpp"

namespace spoke::runtime {
namespace {

using sycl::aspect;

constexpr std::uint64_t bit_of(aspect which) { return std::uint64_t{1} << static_cast<int>(which); }

backend::hardware_queries* queries_of(const abi::device& which) {
  return dynamic_cast<backend::hardware_queries*>(&which.native);
}

bool is_cpu(const abi::device& which) { return which.info.type == backend::device_type::cpu; }

[[noreturn]] void refuse(const abi::device& which, aspect needed) {
  fail(error_kind::feature_not_supported,
       "'{}' cannot answer this query, because it lacks aspect::{}. Check with device::has first.",
       which.info.name, sycl::detail::aspect_names[static_cast<int>(needed)]);
}

// What Linux could give out without swapping.
std::uint64_t available_host_bytes() {
  std::ifstream report("/proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string name; report >> name >> kibibytes;
       report.ignore(std::numeric_limits<std::streamsize>::max(), '\n'))
    if (name == "MemAvailable:") return kibibytes << 10U;
  fail(error_kind::runtime, "/proc/meminfo does not say how much memory is available.");
}

std::uint64_t hardware_number(const abi::device& which, abi::hardware_fact fact) {
  backend::hardware_queries* driver = queries_of(which);
  const auto driver_with = [&](aspect needed) -> backend::hardware_queries& {
    if (driver == nullptr) refuse(which, needed);
    return *driver;
  };
  switch (fact) {
    case abi::hardware_fact::free_memory_bytes:
      if (is_cpu(which)) return std::min(available_host_bytes(), which.info.global_memory_bytes);
      return driver_with(aspect::ext_intel_free_memory).free_memory_bytes();
    case abi::hardware_fact::memory_clock_mhz:
      return driver_with(aspect::ext_intel_memory_clock_rate).memory_clock_mhz();
    case abi::hardware_fact::memory_bus_bits:
      return driver_with(aspect::ext_intel_memory_bus_width).memory_bus_bits();
    case abi::hardware_fact::pci_address:
      return driver_with(aspect::ext_intel_pci_address).pci_address();
  }
  return 0;
}

}  // namespace

std::uint64_t extension_aspects(const abi::device& which) {
  using enum aspect;
  std::uint64_t aspects = bit_of(ext_oneapi_native_assert) |
                          bit_of(ext_oneapi_bfloat16_math_functions) | bit_of(ext_oneapi_fragment) |
                          bit_of(ext_oneapi_chunk);
  if (is_cpu(which) || !which.info.uuid.empty()) aspects |= bit_of(ext_intel_device_info_uuid);
  if (is_cpu(which)) aspects |= bit_of(ext_intel_free_memory);
  if (queries_of(which) != nullptr)
    aspects |= bit_of(ext_intel_free_memory) | bit_of(ext_intel_memory_clock_rate) |
               bit_of(ext_intel_memory_bus_width) | bit_of(ext_intel_pci_address);
  return aspects;
}

}  // namespace spoke::runtime

namespace spoke::abi {

std::uint64_t hardware_number(device* which, hardware_fact fact) {
  return runtime::at_boundary([&] { return runtime::hardware_number(*which, fact); });
}

// A processor has no UUID of its own, so it gets one from its name.
void get_uuid(device* which, unsigned char* bytes) {
  runtime::at_boundary([&] {
    const std::string& own = which->info.uuid;
    if (own.empty() && !runtime::is_cpu(*which))
      runtime::refuse(*which, sycl::aspect::ext_intel_device_info_uuid);
    const runtime::digest named = runtime::digest_of(which->info.name);
    std::memcpy(bytes, own.empty() ? static_cast<const void*>(named.data()) : own.data(),
                sizeof named);
  });
}

void refuse_query(device* which, std::uint32_t aspect) {
  runtime::at_boundary([&] { runtime::refuse(*which, static_cast<sycl::aspect>(aspect)); });
  __builtin_unreachable();
}

}  // namespace spoke::abi
