// sycl_ext_intel_grf_size. These kernel properties are hints, and no target acts on them.
#pragma once

#include <type_traits>

#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::intel::experimental {

struct grf_size_key : sycl::detail::compile_time_key {
  template <unsigned Size>
  using value_t =
      oneapi::experimental::property_value<grf_size_key, std::integral_constant<unsigned, Size>>;
};
struct grf_size_automatic_key : sycl::detail::compile_time_key {
  using value_t = oneapi::experimental::property_value<grf_size_automatic_key>;
};

template <unsigned Size>
inline constexpr grf_size_key::value_t<Size> grf_size{};
inline constexpr grf_size_automatic_key::value_t grf_size_automatic{};

}  // namespace sycl::ext::intel::experimental
