#pragma once

#include <type_traits>

namespace sycl {

enum class aspect {
#define __SYCL_ASPECT(name, value) name = value,
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  ext_oneapi_ballot_group = ext_oneapi_fragment,
  ext_oneapi_opportunistic_group = ext_oneapi_fragment,
  ext_oneapi_fixed_size_group = ext_oneapi_chunk
};

namespace detail {

inline constexpr const char* aspect_names[] = {
#define __SYCL_ASPECT(name, value) #name,
#include <sycl/info/aspects.def>  // NOLINT(readability-duplicate-include)
#undef __SYCL_ASPECT
};
static_assert(std::extent_v<decltype(aspect_names)> <= 63);

}  // namespace detail

// A binary may meet devices of any kind, so nothing is ruled in or out when it is compiled.
template <aspect Aspect>
struct any_device_has : std::true_type {};
template <aspect Aspect>
struct all_devices_have : std::false_type {};

template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

}  // namespace sycl
