// Partitions devices. Sub-devices live until the process ends, so each partition is made only once.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/discovery.hpp"

namespace spoke::runtime {

// One of the facts about partitions.
std::uint64_t partition_fact(const abi::device& which, abi::number_fact fact);

// For one that was made through the driver. `make` is called unless its handle is known already.
abi::device& adopt_sub_device(abi::device& parent, std::uintptr_t handle,
                              const backend::partition_rule& origin,
                              const std::function<std::unique_ptr<backend::device>()>& make);

// Those that the program has made so far, at any depth.
std::vector<abi::device*> all_sub_devices();

}  // namespace spoke::runtime
