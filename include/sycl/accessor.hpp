#pragma once

#include <type_traits>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/buffer_view.hpp>
#include <sycl/handler.hpp>

namespace sycl {
namespace detail {

inline abi::command_group* group_of(const handler& commands) noexcept {
  return internals::state(commands)->group();
}

}  // namespace detail

// The targets but `local`, which is in local_accessor.hpp.
template <typename DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor
    : public detail::accessor_base<
          detail::buffer_view<detail::tracked_slot, detail::rank_of(Dimensions)>,
          detail::accessed_type<DataT, AccessMode>, Dimensions, AccessMode == access_mode::atomic> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements must have access_mode::read");
  static_assert(AccessTarget != target::constant_buffer || AccessMode == access_mode::read,
                "an accessor with target::constant_buffer must have access_mode::read");
  static_assert(AccessTarget <= target::host_buffer,
                "SYCL 2020 has unsampled_image_accessor and sampled_image_accessor for images");

  static constexpr int rank = detail::rank_of(Dimensions);
  static constexpr detail::access_kind kind() noexcept {
    return {sizeof(DataT), Dimensions == 0, AccessMode, AccessTarget};
  }
  using base = typename accessor::accessor_base;
  using view = detail::buffer_view<detail::tracked_slot, rank>;

 public:
  using value_type = detail::accessed_type<DataT, AccessMode>;
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<value_type, access::address_space::global_space, IsDecorated>;

  accessor() = default;

  // Each list of parameters comes with and without a tag.
#define SPOKE_CONSTRUCTORS(group, part, offset, ...)                                         \
  template <typename T, typename Allocator, detail::if_accessible<T, DataT, AccessMode> = 0> \
  accessor(buffer<T, rank, Allocator>& __VA_ARGS__, const property_list& properties = {})    \
      : base(source, kind(), group, part, offset, properties) {}                             \
  template <typename T, typename Allocator, target TagTarget,                                \
            detail::if_accessible<T, DataT, AccessMode> = 0>                                 \
  accessor(buffer<T, rank, Allocator>& __VA_ARGS__, mode_tag_t<AccessMode, TagTarget>,       \
           const property_list& properties = {})                                             \
      : base(source, kind(), group, part, offset, properties) {}
  SPOKE_CONSTRUCTORS(nullptr, nullptr, nullptr, source)
  SPOKE_CONSTRUCTORS(nullptr, &part, nullptr, source, range<rank> part)
  SPOKE_CONSTRUCTORS(nullptr, &part, &offset, source, range<rank> part, id<rank> offset)
  SPOKE_CONSTRUCTORS(detail::group_of(commands), nullptr, nullptr, source, handler& commands)
  SPOKE_CONSTRUCTORS(detail::group_of(commands), &part, nullptr, source, handler& commands,
                     range<rank> part)
  SPOKE_CONSTRUCTORS(detail::group_of(commands), &part, &offset, source, handler& commands,
                     range<rank> part, id<rank> offset)
#undef SPOKE_CONSTRUCTORS

  template <typename T, access_mode Mode, access::placeholder Placeholder,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode>> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder>& other) noexcept
      : base(static_cast<const view&>(other)) {}

  SPOKE_ACCESSOR_MEMBERS(accessor)

  // Both give the buffer's first element, which a ranged accessor need not cover.
  auto get_pointer() const noexcept {
    value_type* origin = this->data() - this->linear_offset();
    if constexpr (AccessTarget == target::device)
      return global_ptr<value_type>(origin);
    else if constexpr (AccessTarget == target::constant_buffer)
      return constant_ptr<DataT>(const_cast<DataT*>(origin));
    else
      return origin;
  }

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->data() - this->linear_offset());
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
struct std::hash<sycl::accessor<T, D, Mode, Target, P>> : sycl::detail::hash_accessor {};
