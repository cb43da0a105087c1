// sycl_ext_oneapi_prefetch. These are hints, and no target acts on them.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/group.hpp>
#include <sycl/handler.hpp>

namespace sycl::ext::oneapi::experimental {

enum class cache_level { L1, L2, L3, L4 };
struct nontemporal;

struct prefetch_hint_key : sycl::detail::compile_time_key {
  template <cache_level Level, typename Hint>
  using value_t =
      property_value<prefetch_hint_key, std::integral_constant<cache_level, Level>, Hint>;
};

template <cache_level Level, typename Hint>
inline constexpr prefetch_hint_key::value_t<Level, Hint> prefetch_hint{};

#define SPOKE_PREFETCH_HINTS(level)                                                              \
  inline constexpr prefetch_hint_key::value_t<cache_level::level, void> prefetch_hint_##level{}; \
  inline constexpr prefetch_hint_key::value_t<cache_level::level, nontemporal>                   \
      prefetch_hint_##level##_nt{};
SPOKE_PREFETCH_HINTS(L1)
SPOKE_PREFETCH_HINTS(L2)
SPOKE_PREFETCH_HINTS(L3)
SPOKE_PREFETCH_HINTS(L4)
#undef SPOKE_PREFETCH_HINTS

// `where` is a pointer, a multi_ptr or an accessor. An offset, a count and properties may follow.
template <typename Where, typename... Rest,
          sycl::detail::only_if<std::is_convertible_v<const Where&, const volatile void*> ||
                                sycl::detail::is_accessor<Where>> = 0>
void prefetch(const Where& /*where*/, const Rest&...) {}

template <typename Group, typename Where, typename... Rest, sycl::detail::if_group<Group> = 0>
void joint_prefetch(Group, const Where& /*where*/, const Rest&...) {}

}  // namespace sycl::ext::oneapi::experimental
