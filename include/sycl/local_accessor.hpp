#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/memory.hpp>
#include <sycl/detail/accessor_base.hpp>
#include <sycl/handler.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
namespace detail {

template <int Rank>
class local_view {
 public:
  static constexpr bool contiguous = true;

  local_view() = default;
  local_view(handler& commands, const range<Rank>& extent, std::size_t element_bytes,
             std::size_t alignment) noexcept
      : extent_(extent) {
    std::size_t bytes = element_bytes;
    for (int i = 0; i < Rank; ++i)
      if (__builtin_mul_overflow(bytes, extent[i], &bytes)) bytes = SIZE_MAX;
    // A launch refuses an offset that needs more bits.
    offset_ = static_cast<std::uint32_t>(internals::state(commands)->reserve_local_memory(
        bytes, alignment > least_alignment ? alignment : least_alignment));
  }

  // The runtime refuses a kernel that holds one and has no work-groups.
  local_view(const local_view& other) noexcept : extent_(other.extent_), offset_(other.offset_) {
    if (!__spoke_on_device() && extent_.size() != 0) abi::note_local_accessor_copy();
  }
  local_view& operator=(const local_view&) = default;

  std::uintptr_t identity() const noexcept { return extent_.size() << 32 | offset_; }
  void* first() const noexcept {
    // The mask changes nothing, but shows the compiler that it may load vectors.
    const std::uint32_t offset = offset_ & ~(least_alignment - 1);
    return __spoke_on_device() ? static_cast<char*>(__spoke_local_memory()) + offset : nullptr;
  }
  range<Rank> part() const noexcept { return extent_; }
  range<Rank> extent() const noexcept { return extent_; }

 private:
  // Programs reinterpret local arrays as vectors, which a GPU needs aligned.
  static constexpr std::uint32_t least_alignment = 16;

  range<Rank> extent_;
  std::uint32_t offset_ = 0;
};

template <typename Derived, typename DataT, int Dimensions, access_mode Mode>
class local_accessor_base
    : public accessor_base<Derived, local_view<rank_of(Dimensions)>, DataT, Dimensions, Mode,
                           access::address_space::local_space> {
  using base = typename local_accessor_base::accessor_base;

  static_assert(alignof(DataT) <= abi::builtin_memory_alignment,
                "local memory is aligned to 128 bytes at most");

 public:
  using typename base::value_type;
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<value_type, access::address_space::local_space, IsDecorated>;

  using base::operator=;

  local_accessor_base() = default;

  template <int D = Dimensions, only_if<D == 0> = 0>
  local_accessor_base(handler& commands, const property_list& = {})
      : base(std::in_place, commands, range<1>(1), sizeof(DataT), alignof(DataT)) {}

  template <int D = Dimensions, only_if<(D > 0)> = 0>
  local_accessor_base(range<rank_of(Dimensions)> extent, handler& commands,
                      const property_list& = {})
      : base(std::in_place, commands, extent, sizeof(DataT), alignof(DataT)) {}

  template <typename Other, typename T, access_mode OtherMode,
            only_if<access_converts<T, OtherMode, DataT, Mode>> = 0>
  local_accessor_base(const local_accessor_base<Other, T, Dimensions, OtherMode>& other) noexcept
      : base(std::in_place, base::view_of(other)) {}

  local_ptr<value_type> get_pointer() const noexcept {
    return local_ptr<value_type>(this->first());
  }

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }

  template <typename Property>
  bool has_property() const noexcept {
    return false;
  }
  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>({});
  }
};

}  // namespace detail

template <typename DataT, int Dimensions>
class local_accessor : public detail::local_accessor_base<local_accessor<DataT, Dimensions>, DataT,
                                                          Dimensions, access_mode::read_write> {
 public:
  using local_accessor::local_accessor_base::local_accessor_base;
  using local_accessor::local_accessor_base::operator=;
};

// SYCL 1.2.1's spelling.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_accessor_base<
          accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>, DataT, Dimensions,
          AccessMode> {
 public:
  using accessor::local_accessor_base::local_accessor_base;
  using accessor::local_accessor_base::operator=;
};

}  // namespace sycl

template <typename T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>>
    : sycl::detail::hash_accessor<sycl::local_accessor<T, Dimensions>> {};
