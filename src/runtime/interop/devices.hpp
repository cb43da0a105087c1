// Finds the listed platforms and devices by their handles.
#pragma once

#include "runtime/interop/backends.hpp"

namespace spoke::runtime {

std::vector<abi::platform*> platforms_of_backend(std::uint32_t backend);

// Throws `invalid` if there is none.
abi::device& device_with_handle(std::uint32_t backend, backend::handle wanted);

// The listed devices of a context of the driver's; none if it does not say.
std::vector<abi::device*> devices_of_handle(std::uint32_t backend, backend::handle context);

}  // namespace spoke::runtime
