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

// Never 0. It tells accessors of different command groups apart.
inline std::uint32_t next_local_serial() noexcept {
  static std::uint32_t last = 0;
  return __atomic_add_fetch(&last, 2, __ATOMIC_RELAXED) | 1;
}

template <int Rank>
class local_view : public without_properties {
 public:
  local_view() = default;
  local_view(handler& commands, const range<Rank>& extent, std::size_t element_bytes,
             std::size_t alignment) noexcept
      : extent_(extent), serial_(next_local_serial()) {
    std::size_t bytes = element_bytes;
    for (int i = 0; i < Rank; ++i)
      if (__builtin_mul_overflow(bytes, extent[i], &bytes)) bytes = SIZE_MAX;
    // A launch refuses an offset that needs more bits.
    offset_ = static_cast<std::uint32_t>(internals::state(commands)->reserve_local_memory(
        bytes, alignment > least_alignment ? alignment : least_alignment));
  }

  // For a free function kernel's parameter.
  local_view(in_kernel, std::uint32_t offset) noexcept : offset_(offset) {}

  // The runtime refuses a kernel that holds one and has no work-groups.
  local_view(const local_view& other) noexcept
      : extent_(other.extent_), offset_(other.offset_), serial_(other.serial_) {
    if (!__spoke_on_device() && serial_ != 0) abi::note_local_accessor_copy();
  }
  local_view& operator=(const local_view&) = default;

  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t get_count() const noexcept { return size(); }
  bool empty() const noexcept { return size() == 0; }
  range<Rank> get_range() const noexcept { return extent_; }

  friend bool operator==(const local_view& a, const local_view& b) noexcept {
    return a.identity() == b.identity();
  }
  friend bool operator!=(const local_view& a, const local_view& b) noexcept { return !(a == b); }

 protected:
  friend hash_accessor;

  static constexpr bool contiguous = true;
  static constexpr access::address_space space = access::address_space::local_space;

  std::uintptr_t identity() const noexcept { return std::uintptr_t{serial_} << 32 | offset_; }
  void* first() const noexcept {
    // The mask changes nothing, but shows the compiler that it may load vectors.
    const std::uint32_t offset = offset_ & ~(least_alignment - 1);
    return __spoke_on_device() ? static_cast<char*>(__spoke_local_memory()) + offset : nullptr;
  }
  range<Rank> extent() const noexcept { return extent_; }

 private:
  // Programs reinterpret local arrays as vectors, which a GPU needs aligned.
  static constexpr std::uint32_t least_alignment = 16;

  range<Rank> extent_;
  std::uint32_t offset_ = 0;
  std::uint32_t serial_ = 0;
};

template <typename T, int Dimensions, bool IsAtomic>
class local_accessor_base
    : public accessor_base<local_view<rank_of(Dimensions)>, T, Dimensions, IsAtomic> {
  using base = typename local_accessor_base::accessor_base;

  static_assert(alignof(T) <= abi::builtin_memory_alignment,
                "local memory is aligned to 128 bytes at most");

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<T, access::address_space::local_space, IsDecorated>;

  local_accessor_base() = default;

  template <int D = Dimensions, only_if<D == 0> = 0>
  local_accessor_base(handler& commands, const property_list& = {})
      : base(commands, range<1>(1), sizeof(T), alignof(T)) {}

  template <int D = Dimensions, only_if<(D > 0)> = 0>
  local_accessor_base(range<rank_of(Dimensions)> extent, handler& commands,
                      const property_list& = {})
      : base(commands, extent, sizeof(T), alignof(T)) {}

  local_ptr<T> get_pointer() const noexcept { return local_ptr<T>(this->data()); }

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->data());
  }

 protected:
  explicit local_accessor_base(const local_view<rank_of(Dimensions)>& converted) noexcept
      : base(converted) {}
};

}  // namespace detail

template <typename DataT, int Dimensions>
class local_accessor : public detail::local_accessor_base<DataT, Dimensions, false> {
  using base = typename local_accessor::local_accessor_base;
  using view = detail::local_view<detail::rank_of(Dimensions)>;

 public:
  using value_type = DataT;

  using base::base;
  local_accessor() = default;

  template <typename T, detail::only_if<std::is_same_v<const T, DataT>> = 0>
  local_accessor(const local_accessor<T, Dimensions>& other) noexcept
      : base(static_cast<const view&>(other)) {}

  template <typename T, access::placeholder P,
            detail::only_if<std::is_convertible_v<T (*)[], DataT (*)[]>> = 0>
  local_accessor(
      const accessor<T, Dimensions, access_mode::read_write, target::local, P>& other) noexcept
      : base(static_cast<const view&>(other)) {}

  SPOKE_ACCESSOR_MEMBERS(local_accessor)
};

// SYCL 1.2.1's spelling.
template <typename DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_accessor_base<detail::accessed_type<DataT, AccessMode>, Dimensions,
                                         AccessMode == access_mode::atomic> {
  using base = typename accessor::local_accessor_base;
  using view = detail::local_view<detail::rank_of(Dimensions)>;

 public:
  using value_type = detail::accessed_type<DataT, AccessMode>;

  using base::base;
  accessor() = default;

  template <
      typename T,
      detail::only_if<detail::access_converts<T, access_mode::read_write, DataT, AccessMode>> = 0>
  accessor(const detail::local_accessor_base<T, Dimensions, false>& other) noexcept
      : base(static_cast<const view&>(other)) {}

  SPOKE_ACCESSOR_MEMBERS(accessor)
};

}  // namespace sycl

template <typename T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>> : sycl::detail::hash_accessor {};
