// Chooses where a device's memory comes from, and says which kinds of USM that gives.
#pragma once

#include <cstdint>

#include "backend/device.hpp"
#include "backends/opencl/device_query.hpp"

namespace spoke::opencl {

// Best first.
enum class memory_source : std::uint8_t { usm, fine_svm, coarse_svm, nvidia };

// The best that SPOKE_OPENCL_MEMORY allows. Throws `unavailable` if the device has none.
memory_source choose_memory(const device_query& query, bool is_nvidia);

void describe_memory(const device_query& query, memory_source source, backend::device_info& info);

}  // namespace spoke::opencl
