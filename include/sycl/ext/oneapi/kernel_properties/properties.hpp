// sycl_ext_oneapi_kernel_properties and sycl_ext_oneapi_work_group_scratch_memory: a kernel's
// attributes as properties, given at its launch or by its `get(properties_tag)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sycl/detail/launch_sink.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>

namespace sycl::ext::oneapi::experimental {

#define SPOKE_KERNEL_PROPERTY(name, T)                                                \
  struct name##_key : sycl::detail::compile_time_key {                                \
    template <T... Values>                                                            \
    using value_t = property_value<name##_key, std::integral_constant<T, Values>...>; \
  };                                                                                  \
  template <T... Values>                                                              \
  inline constexpr name##_key::value_t<Values...> name {}
SPOKE_KERNEL_PROPERTY(work_group_size, std::size_t);
SPOKE_KERNEL_PROPERTY(sub_group_size, std::uint32_t);
SPOKE_KERNEL_PROPERTY(device_has, aspect);

// These are hints, which the exact group size of each launch makes needless.
SPOKE_KERNEL_PROPERTY(work_group_size_hint, std::size_t);
SPOKE_KERNEL_PROPERTY(max_work_group_size, std::size_t);
SPOKE_KERNEL_PROPERTY(max_linear_work_group_size, std::size_t);
#undef SPOKE_KERNEL_PROPERTY

struct work_group_scratch_size : sycl::detail::run_time_property<work_group_scratch_size> {
  constexpr work_group_scratch_size(std::size_t bytes) : size(bytes) {}
  std::size_t size;
};
using work_group_scratch_size_key = work_group_scratch_size;

inline void* get_work_group_scratch_memory() {
  return static_cast<char*>(__spoke_local_memory()) +
         __spoke_recall(sycl::detail::scratch_offset_slot, 0);
}

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

namespace experimental = ext::oneapi::experimental;

// The compiler takes the attributes of these empty functions for those of the calling kernel.
template <typename Value>
struct attribute_for {
  static void declare() {}
};
#ifdef __SPOKE__
template <typename Size>
struct attribute_for<experimental::property_value<experimental::sub_group_size_key, Size>> {
  [[sycl::reqd_sub_group_size(Size::value)]] static void declare() {}
};
template <typename... Sizes>
struct attribute_for<experimental::property_value<experimental::work_group_size_key, Sizes...>> {
  [[sycl::reqd_work_group_size(Sizes::value...)]] static void declare() {}
};
template <typename... Aspects>
struct attribute_for<experimental::property_value<experimental::device_has_key, Aspects...>> {
  [[sycl::device_has(Aspects::value...)]] static void declare() {}
};
#endif

template <typename... Values>
struct kernel_properties<experimental::properties<value_list<Values...>>> {
  using list = experimental::properties<value_list<Values...>>;
  static constexpr bool has_scratch =
      list::template has_property<experimental::work_group_scratch_size>();

  template <typename Kernel>
  struct kernel_with {
    Kernel kernel;
    std::uint32_t scratch_offset;

    template <typename... Args>
    auto operator()(Args&&... args) const -> decltype(kernel(std::forward<Args>(args)...)) {
      declare_attributes();
      if constexpr (is_property_list<own_properties_of<Kernel>>)
        kernel_properties<own_properties_of<Kernel>>::declare_attributes();
      if constexpr (has_scratch)
        __spoke_remember(scratch_offset_slot, scratch_offset & ~(scratch_alignment - 1));
      return kernel(std::forward<Args>(args)...);
    }
  };

  static void declare_attributes() { (attribute_for<Values>::declare(), ...); }

  template <typename Sink, typename Kernel>
  static kernel_with<Kernel> attach(Sink& sink, const list& given, const Kernel& kernel) {
    std::size_t offset = 0;
    if constexpr (has_scratch)
      offset = sink.reserve_local_memory(
          given.template get_property<experimental::work_group_scratch_size>().size,
          scratch_alignment);
    return {kernel, static_cast<std::uint32_t>(offset)};  // a launch refuses more bits
  }

  template <typename Name, typename Sink, typename Kernel>
  static void launch_task(Sink& sink, const list& given, const Kernel& kernel) {
    detail::launch_single_task<kernel_name_for<Name, Kernel>>(sink, attach(sink, given, kernel));
  }

  // `rest` are the reductions, if any, and then the kernel.
  template <typename Name, typename Sink, typename Space, typename... Rest>
  static void launch(Sink& sink, const Space& space, const list& given, const Rest&... rest) {
    launch_last<Name>(sink, space, given, std::tie(rest...),
                      std::make_index_sequence<sizeof...(Rest) - 1>());
  }

 private:
  static constexpr std::uint32_t scratch_alignment = 16;

  template <typename Name, typename Sink, typename Space, typename Rest, std::size_t... Reductions>
  static void launch_last(Sink& sink, const Space& space, const list& given, const Rest& rest,
                          std::index_sequence<Reductions...>) {
    const auto& kernel = std::get<sizeof...(Reductions)>(rest);
    using name = kernel_name_for<Name, std::decay_t<decltype(kernel)>>;
    detail::launch_over<name>(sink, space, std::get<Reductions>(rest)...,
                              attach(sink, given, kernel));
  }
};

}  // namespace sycl::detail
