#pragma once

#include <type_traits>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_accessor : public detail::accessor_base<
                          detail::buffer_view<detail::host_slot, detail::rank_of(Dimensions)>,
                          detail::accessed_type<DataT, AccessMode>, Dimensions, false> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements must have access_mode::read");

  static constexpr int rank = detail::rank_of(Dimensions);
  static constexpr detail::access_kind kind() noexcept {
    return {sizeof(DataT), Dimensions == 0, AccessMode, target::host_buffer};
  }
  using base = typename host_accessor::accessor_base;
  using view = detail::buffer_view<detail::host_slot, rank>;

 public:
  using value_type = detail::accessed_type<DataT, AccessMode>;

  host_accessor() = default;

  // Each list of parameters comes with and without a tag.
#define SPOKE_CONSTRUCTORS(part, offset, ...)                                                  \
  template <typename T, typename Allocator, detail::if_accessible<T, DataT, AccessMode> = 0>   \
  host_accessor(buffer<T, rank, Allocator>& __VA_ARGS__, const property_list& properties = {}) \
      : base(source, kind(), nullptr, part, offset, properties) {}                             \
  template <typename T, typename Allocator, detail::if_accessible<T, DataT, AccessMode> = 0>   \
  host_accessor(buffer<T, rank, Allocator>& __VA_ARGS__, mode_tag_t<AccessMode>,               \
                const property_list& properties = {})                                          \
      : base(source, kind(), nullptr, part, offset, properties) {}
  SPOKE_CONSTRUCTORS(nullptr, nullptr, source)
  SPOKE_CONSTRUCTORS(&part, nullptr, source, range<rank> part)
  SPOKE_CONSTRUCTORS(&part, &offset, source, range<rank> part, id<rank> offset)
#undef SPOKE_CONSTRUCTORS

  template <typename T, access_mode Mode,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode>> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode>& other) noexcept
      : base(static_cast<const view&>(other)) {}

  SPOKE_ACCESSOR_MEMBERS(host_accessor)

  value_type* get_pointer() const noexcept { return this->data() - this->linear_offset(); }

  // As in DPC++.
  template <access::decorated IsDecorated>
  global_ptr<value_type, IsDecorated> get_multi_ptr() const noexcept {
    return global_ptr<value_type, IsDecorated>(get_pointer());
  }
};

#define SPOKE_GUIDES(...)                                                       \
  template <typename T, int D, typename Allocator>                              \
  host_accessor(__VA_ARGS__, const property_list& = {}) -> host_accessor<T, D>; \
  template <typename T, int D, typename Allocator, access_mode Mode>            \
  host_accessor(__VA_ARGS__, mode_tag_t<Mode>, const property_list& = {})       \
      -> host_accessor<T, D, Mode>;
SPOKE_GUIDES(buffer<T, D, Allocator>&)
SPOKE_GUIDES(buffer<T, D, Allocator>&, range<detail::rank_of(D)>)
SPOKE_GUIDES(buffer<T, D, Allocator>&, range<detail::rank_of(D)>, id<detail::rank_of(D)>)
#undef SPOKE_GUIDES

template <typename T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

}  // namespace sycl

template <typename T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>> : sycl::detail::hash_accessor {};
