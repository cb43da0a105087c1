#pragma once

#include <type_traits>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/buffer_view.hpp>
#include <sycl/handler.hpp>

namespace sycl {

// The targets but `local`, which is in local_accessor.hpp.
template <typename DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor : public detail::buffer_accessor_base<
                     accessor<DataT, Dimensions, AccessMode, AccessTarget, IsPlaceholder>,
                     detail::tracked_slot, DataT, Dimensions, AccessMode> {
  using base = typename accessor::buffer_accessor_base;
  using typename base::offset_type;
  using typename base::part_type;
  template <typename T, typename Allocator>
  using source_type = buffer<T, detail::rank_of(Dimensions), Allocator>;

 public:
  using typename base::value_type;
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<value_type, access::address_space::global_space, IsDecorated>;

  using base::operator=;

  accessor() = default;

  // Each list of parameters comes with and without a tag.
#define SPOKE_CONSTRUCTORS(group, part, offset, ...)                                     \
  template <typename T, typename Allocator, typename base::template if_element<T> = 0>   \
  accessor(source_type<T, Allocator>& __VA_ARGS__, const property_list& properties = {}) \
      : accessor(std::in_place, source, group, part, offset, properties) {}              \
  template <typename T, typename Allocator, target TagTarget,                            \
            typename base::template if_element<T> = 0>                                   \
  accessor(source_type<T, Allocator>& __VA_ARGS__, mode_tag_t<AccessMode, TagTarget>,    \
           const property_list& properties = {})                                         \
      : accessor(std::in_place, source, group, part, offset, properties) {}
  SPOKE_CONSTRUCTORS(nullptr, base::all_of(source), {}, source)
  SPOKE_CONSTRUCTORS(nullptr, part, {}, source, part_type part)
  SPOKE_CONSTRUCTORS(nullptr, part, offset, source, part_type part, offset_type offset)
  SPOKE_CONSTRUCTORS(&commands, base::all_of(source), {}, source, handler& commands)
  SPOKE_CONSTRUCTORS(&commands, part, {}, source, handler& commands, part_type part)
  SPOKE_CONSTRUCTORS(&commands, part, offset, source, handler& commands, part_type part,
                     offset_type offset)
#undef SPOKE_CONSTRUCTORS

  template <typename T, access_mode Mode, access::placeholder Placeholder,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode>> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder>& other) noexcept
      : base(std::in_place, base::view_of(other)) {}

  bool is_placeholder() const {
    return this->state() != nullptr && detail::abi::is_placeholder(this->state());
  }

  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device)
      return global_ptr<value_type>(this->origin());
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT*>(this->origin()));
    else
      return this->origin();
  }

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->origin());
  }

 private:
  template <typename Buffer>
  accessor(std::in_place_t, Buffer& source, handler* commands, const part_type& part,
           const offset_type& offset, const property_list& properties)
      : base(std::in_place,
             create(detail::internals::state(source),
                    detail::box_of<DataT>(source.get_range(), part, offset), commands,
                    detail::values_of(properties)),
             source.get_range(), part, offset) {}

  static detail::abi::accessor_slot create(detail::abi::object* source, const detail::abi::box& box,
                                           handler* commands,
                                           const detail::abi::properties& properties) {
    constexpr detail::abi::access use = detail::access_of(AccessMode);
    if (AccessTarget == target::host_buffer && commands == nullptr)
      return detail::abi::create_host_accessor(source, box, use, properties);
    return detail::abi::create_accessor(
        source, box, use, properties,
        commands != nullptr ? detail::internals::state(*commands)->group() : nullptr);
  }
};

#define SPOKE_GUIDES(...)                                                           \
  template <typename T, int D, typename Allocator>                                  \
  accessor(__VA_ARGS__, const property_list& = {}) -> accessor<T, D>;               \
  template <typename T, int D, typename Allocator, access_mode Mode, target Target> \
  accessor(__VA_ARGS__, mode_tag_t<Mode, Target>, const property_list& = {})        \
      -> accessor<T, D, Mode, Target>;
SPOKE_GUIDES(buffer<T, D, Allocator>&)
SPOKE_GUIDES(buffer<T, D, Allocator>&, range<detail::rank_of(D)>)
SPOKE_GUIDES(buffer<T, D, Allocator>&, range<detail::rank_of(D)>, id<detail::rank_of(D)>)
SPOKE_GUIDES(buffer<T, D, Allocator>&, handler&)
SPOKE_GUIDES(buffer<T, D, Allocator>&, handler&, range<detail::rank_of(D)>)
SPOKE_GUIDES(buffer<T, D, Allocator>&, handler&, range<detail::rank_of(D)>, id<detail::rank_of(D)>)
#undef SPOKE_GUIDES

template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, P>>
    : std::true_type {};

}  // namespace sycl

template <typename T, int D, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder P>
struct std::hash<sycl::accessor<T, D, Mode, Target, P>>
    : sycl::detail::hash_accessor<sycl::accessor<T, D, Mode, Target, P>> {};
