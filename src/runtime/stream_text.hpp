// Turns the records that a kernel left in a sycl::stream's log into text.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <sycl/abi/stream.hpp>

namespace spoke::runtime {

// Whole statements, in the order in which they began, as long as they fit in `limit` bytes. If not
// even one does, the start of the first.
std::string text_of(std::span<const abi::stream_record> records, std::size_t limit);

}  // namespace spoke::runtime
