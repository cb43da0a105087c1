#pragma once

#include <type_traits>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <typename DataT, int Dimensions, access_mode AccessMode>
class host_accessor
    : public detail::buffer_accessor_base<host_accessor<DataT, Dimensions, AccessMode>,
                                          detail::host_slot, DataT, Dimensions, AccessMode> {
  using base = typename host_accessor::buffer_accessor_base;
  using typename base::offset_type;
  using typename base::part_type;
  template <typename T, typename Allocator>
  using source_type = buffer<T, detail::rank_of(Dimensions), Allocator>;

 public:
  using base::operator=;

  host_accessor() = default;

  // Each list of parameters comes with and without a tag.
#define SPOKE_CONSTRUCTORS(part, offset, ...)                                                 \
  template <typename T, typename Allocator, typename base::template if_element<T> = 0>        \
  host_accessor(source_type<T, Allocator>& __VA_ARGS__, const property_list& properties = {}) \
      : host_accessor(std::in_place, source, part, offset, properties) {}                     \
  template <typename T, typename Allocator, typename base::template if_element<T> = 0>        \
  host_accessor(source_type<T, Allocator>& __VA_ARGS__, mode_tag_t<AccessMode>,               \
                const property_list& properties = {})                                         \
      : host_accessor(std::in_place, source, part, offset, properties) {}
  SPOKE_CONSTRUCTORS(base::all_of(source), {}, source)
  SPOKE_CONSTRUCTORS(part, {}, source, part_type part)
  SPOKE_CONSTRUCTORS(part, offset, source, part_type part, offset_type offset)
#undef SPOKE_CONSTRUCTORS

  template <typename T, access_mode Mode,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode>> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode>& other) noexcept
      : base(std::in_place, base::view_of(other)) {}

  typename base::value_type* get_pointer() const noexcept { return this->origin(); }

 private:
  template <typename Buffer>
  host_accessor(std::in_place_t, Buffer& source, const part_type& part, const offset_type& offset,
                const property_list& properties)
      : base(std::in_place,
             detail::abi::create_host_accessor(
                 detail::internals::state(source),
                 detail::box_of<DataT>(source.get_range(), part, offset),
                 detail::access_of(AccessMode), detail::values_of(properties)),
             source.get_range(), part, offset) {}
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
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>>
    : sycl::detail::hash_accessor<sycl::host_accessor<T, Dimensions, Mode>> {};
