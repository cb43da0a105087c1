// sycl_ext_oneapi_free_function_kernels: marks a plain function as a kernel.
#pragma once

#include <type_traits>
#include <vector>

#include <sycl/detail/free_function_body.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/kernel_bundle.hpp>

#ifdef __SPOKE_RUN_TIME_SOURCE__
#include <sycl/detail/list_free_functions.hpp>
#endif

namespace sycl::ext::oneapi::experimental {

struct nd_range_kernel_key : sycl::detail::compile_time_key {
  template <int Dimensions>
  using value_t = property_value<nd_range_kernel_key, std::integral_constant<int, Dimensions>>;
};

struct single_task_kernel_key : sycl::detail::compile_time_key {
  using value_t = property_value<single_task_kernel_key>;
};

template <int Dimensions>
inline constexpr nd_range_kernel_key::value_t<Dimensions> nd_range_kernel{};
inline constexpr single_task_kernel_key::value_t single_task_kernel{};

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

// The dimensions of an nd_range kernel, or -1 for a single task, or 0 for no kernel.
template <typename Property>
inline constexpr int kernel_kind = 0;
template <int Dimensions>
inline constexpr int
    kernel_kind<ext::oneapi::experimental::nd_range_kernel_key::value_t<Dimensions>> = Dimensions;
template <>
inline constexpr int kernel_kind<ext::oneapi::experimental::single_task_kernel_key::value_t> = -1;

// The compiler sets the value from the function's properties.
template <auto* Function>
struct kind_of_function {
  enum : int { value };
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <auto* Function>
inline constexpr bool is_kernel_v = sycl::detail::kind_of_function<Function>::value != 0;
template <auto* Function>
inline constexpr bool is_single_task_kernel_v =
    sycl::detail::kind_of_function<Function>::value == -1;
template <auto* Function, int Dimensions>
inline constexpr bool is_nd_range_kernel_v =
    Dimensions >= 1 && sycl::detail::kind_of_function<Function>::value == Dimensions;

template <auto* Function>
struct is_kernel : std::bool_constant<is_kernel_v<Function>> {};
template <auto* Function>
struct is_single_task_kernel : std::bool_constant<is_single_task_kernel_v<Function>> {};
template <auto* Function, int Dimensions>
struct is_nd_range_kernel : std::bool_constant<is_nd_range_kernel_v<Function, Dimensions>> {};

template <auto* Function>
struct kernel_function_s {};
template <auto* Function>
inline constexpr kernel_function_s<Function> kernel_function{};

template <auto* Function>
kernel_id get_kernel_id() {
  return sycl::detail::internals::make<kernel_id>(sycl::detail::handle(
      sycl::detail::abi::get_kernel_id(sycl::detail::name_of_function<Function>())));
}

template <auto* Function>
bool is_compatible(const device& target) {
  return sycl::is_compatible({get_kernel_id<Function>()}, target);
}

#define SPOKE_FUNCTION_QUERY(name)                                          \
  template <auto* Function, bundle_state State>                             \
  auto name(const context& owner, const std::vector<device>& devices) {     \
    return sycl::name<State>(owner, devices, {get_kernel_id<Function>()});  \
  }                                                                         \
  template <auto* Function, bundle_state State>                             \
  auto name(const context& owner) {                                         \
    return experimental::name<Function, State>(owner, owner.get_devices()); \
  }
SPOKE_FUNCTION_QUERY(get_kernel_bundle)
SPOKE_FUNCTION_QUERY(has_kernel_bundle)
#undef SPOKE_FUNCTION_QUERY

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

// The compiler instantiates this for each function that has properties.
template <auto* Function, typename... Properties, char... Symbol>
[[gnu::used]] void define_free_function() {
  if constexpr (((kernel_kind<Properties> != 0) || ...)) {
    using body = free_function_body<Function, Properties...>;
#ifdef __SPOKE_RUN_TIME_SOURCE__
    list_free_function<Function, body, Symbol...>();
#else
    constexpr const char* spelling = spelling_of<free_function<Function>>();
    __spoke_kernel(&kernel_entry<unnamed_kernel, body, body>, sizeof(body), alignof(body), spelling,
                   &free_function_tag<Function>);
#endif
  }
}

}  // namespace sycl::detail

// The compiler reads the property from the type of the annotation's first argument.
#ifdef __SPOKE__
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)                                          \
  __attribute__((annotate("spoke_function_property",                                    \
                          static_cast<::std::decay_t<decltype(__VA_ARGS__)>*>(nullptr), \
                          ::sycl::detail::kernel_kind<::std::decay_t<decltype(__VA_ARGS__)>>)))
#else
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)
#endif
