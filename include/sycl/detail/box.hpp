// Describes part of a buffer to the runtime.
#pragma once

#include <cstddef>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

template <int Dimensions>
abi::box box_of(std::size_t element_bytes, const range<Dimensions>& extent,
                const range<Dimensions>& part, const id<Dimensions>& offset = {}) noexcept {
  abi::box result{element_bytes, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}};
  for (int i = 0; i < Dimensions; ++i) {
    result.extent[3 - Dimensions + i] = extent[i];
    result.range[3 - Dimensions + i] = part[i];
    result.offset[3 - Dimensions + i] = offset[i];
  }
  return result;
}

template <typename T, int Dimensions>
abi::box box_of(const range<Dimensions>& extent, const range<Dimensions>& part,
                const id<Dimensions>& offset = {}) noexcept {
  return box_of(sizeof(T), extent, part, offset);
}

}  // namespace sycl::detail
