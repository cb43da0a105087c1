// Partitions devices. Sub-devices live until the process ends, so each partition is made only once.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/discovery.hpp"

namespace spoke::runtime {

// One of the facts about partitions.
std::uint64_t partition_fact(const abi::device& which, abi::number_fact fact);

// Those that the program has made so far, at any depth.
std::vector<abi::device*> all_sub_devices();

}  // namespace spoke::runtime
