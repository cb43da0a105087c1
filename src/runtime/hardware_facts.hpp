// Answers the queries of DPC++'s extensions about a device.
#pragma once

#include <cstdint>

#include <sycl/abi/devices.hpp>

namespace spoke::runtime {

// A bit for each sycl::aspect of an extension that the device has.
std::uint64_t extension_aspects(const abi::device& which);

}  // namespace spoke::runtime
