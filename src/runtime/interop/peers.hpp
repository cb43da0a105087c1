// Which devices have access to each other's memory switched on. It holds for the whole process.
#pragma once

#include "runtime/discovery.hpp"

namespace spoke::runtime {

bool has_peer_access(const abi::device& user, const abi::device& peer);

}  // namespace spoke::runtime
