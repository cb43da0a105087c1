// Reads the running launch's ids and sizes by SYCL dimension. The built-ins count axes from the
// other end, and need each axis to be a constant.
#pragma once

#include <cstddef>

#include <sycl/abi/builtins.hpp>

namespace sycl::detail {

// Marks the constructors that only Spoke may call.
struct in_kernel {
  explicit in_kernel() = default;
};

using axis_query = std::size_t(int);

template <int Dimensions, axis_query Query>
std::size_t query_dimension(int dimension) noexcept {
  if constexpr (Dimensions == 1)
    return Query(0);
  else if constexpr (Dimensions == 2)
    return dimension == 0 ? Query(1) : Query(0);
  else
    return dimension == 0 ? Query(2) : query_dimension<2, Query>(dimension - 1);
}

// `Index` is an id or a range.
template <typename Index, axis_query Query>
Index query_all() noexcept {
  if constexpr (Index::dimensions == 1)
    return Index(Query(0));
  else if constexpr (Index::dimensions == 2)
    return Index(Query(1), Query(0));
  else
    return Index(Query(2), Query(1), Query(0));
}

inline std::size_t local_linear_size() noexcept {
  return __spoke_local_size(0) * __spoke_local_size(1) * __spoke_local_size(2);
}

}  // namespace sycl::detail
