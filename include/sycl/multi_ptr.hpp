// Kernels see one address space, and each target infers the real ones, so every `multi_ptr` holds a
// plain pointer and decoration changes only which conversions are implicit.
#pragma once

// libstdc++ has the iterator tags in a header far smaller than <iterator>.
#if __has_include(<bits/stl_iterator_base_types.h>)
#include <bits/stl_iterator_base_types.h>
#else
#include <iterator>
#endif

#include <cstddef>
#include <type_traits>

#include <sycl/abi/builtins.hpp>
#include <sycl/access.hpp>
#include <sycl/detail/traits.hpp>

namespace sycl {

template <typename T>
struct remove_decoration {
  using type = T;
};
template <typename T>
using remove_decoration_t = T;

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr;

namespace detail {

constexpr bool space_includes(access::address_space outer, access::address_space inner) {
  return outer == inner || (outer == access::address_space::generic_space &&
                            inner != access::address_space::constant_space);
}

constexpr access::address_space space_of(target where) {
  if (where == target::local) return access::address_space::local_space;
  return where == target::constant_buffer ? access::address_space::constant_space
                                          : access::address_space::global_space;
}

// Constant memory is global memory that kernels only read. The host has one kind of memory, which
// passes for all.
inline bool points_into(access::address_space space, const volatile void* pointer) noexcept {
  if (space == access::address_space::generic_space || !__spoke_on_device()) return true;
  const void* address = const_cast<const void*>(pointer);
  if (space == access::address_space::private_space) return __spoke_is_private(address);
  if (space == access::address_space::local_space) return __spoke_is_local(address);
  return !__spoke_is_private(address) && !__spoke_is_local(address);
}

// Two `multi_ptr`s are compared and subtracted as the pointers that they convert to, but the
// language does not order a pointer and nullptr.
class ordered_with_null {
#define SPOKE_COMPARE_WITH_NULL(op)                                                       \
  template <typename T, access::address_space Space, access::decorated Decoration>        \
  friend bool operator op(const multi_ptr<T, Space, Decoration>& left, std::nullptr_t) {  \
    return left.get() op static_cast<T*>(nullptr);                                        \
  }                                                                                       \
  template <typename T, access::address_space Space, access::decorated Decoration>        \
  friend bool operator op(std::nullptr_t, const multi_ptr<T, Space, Decoration>& right) { \
    return static_cast<T*>(nullptr) op right.get();                                       \
  }
  SPOKE_COMPARE_WITH_NULL(<)
  SPOKE_COMPARE_WITH_NULL(>)
  SPOKE_COMPARE_WITH_NULL(<=)
  SPOKE_COMPARE_WITH_NULL(>=)
#undef SPOKE_COMPARE_WITH_NULL
};

template <typename From, access::address_space FromSpace, typename To,
          access::address_space ToSpace>
inline constexpr bool pointer_widens =
    space_includes(ToSpace, FromSpace) && std::is_convertible_v<From*, To*>;

// Out of the generic space, or from void, but never from const.
template <typename From, access::address_space FromSpace, typename To,
          access::address_space ToSpace>
inline constexpr bool pointer_narrows =
    space_includes(FromSpace, ToSpace) && !pointer_widens<From, FromSpace, To, ToSpace> &&
    (std::is_convertible_v<From*, To*> ||
     (std::is_void_v<From> && std::is_convertible_v<To*, const From*> &&
      (std::is_const_v<To> || !std::is_const_v<From>)));

}  // namespace detail

template <typename ElementType, access::address_space Space, access::decorated DecorateAddress>
class multi_ptr : detail::ordered_with_null {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  // SYCL 1.2.1 and the constant space make pointers to mutable elements from accessors that read.
  template <typename T, access_mode Mode>
  using accessed = std::conditional_t<Mode == access_mode::read && !is_legacy &&
                                          Space != access::address_space::constant_space,
                                      const T, T>;

 public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using element_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) noexcept {}
  template <bool Legacy = is_legacy, detail::only_if<Legacy> = 0>
  multi_ptr(pointer address) noexcept : address_(address) {}
  template <bool Legacy = is_legacy, detail::only_if<!Legacy> = 0>
  explicit multi_ptr(pointer address) noexcept : address_(address) {}

  template <typename From, access::address_space FromSpace, access::decorated FromDecoration,
            detail::only_if<detail::pointer_widens<From, FromSpace, ElementType, Space>> = 0>
  multi_ptr(const multi_ptr<From, FromSpace, FromDecoration>& other) noexcept
      : address_(other.get()) {}
  template <typename From, access::address_space FromSpace, access::decorated FromDecoration,
            detail::only_if<detail::pointer_narrows<From, FromSpace, ElementType, Space>> = 0>
  explicit multi_ptr(const multi_ptr<From, FromSpace, FromDecoration>& other) noexcept
      : address_(static_cast<pointer>(other.get())) {}

  template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P,
            detail::only_if<Target != target::host_task && Target != target::host_buffer &&
                            detail::pointer_widens<accessed<T, Mode>, detail::space_of(Target),
                                                   ElementType, Space>> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, P>& source) noexcept
      : address_(const_cast<T*>(source.get_pointer().get())) {}
  template <typename T, int Dimensions,
            detail::only_if<detail::pointer_widens<T, access::address_space::local_space,
                                                   ElementType, Space>> = 0>
  multi_ptr(const local_accessor<T, Dimensions>& source) noexcept
      : address_(source.get_pointer().get()) {}

  reference operator*() const { return *address_; }
  reference operator[](difference_type index) const { return address_[index]; }
  pointer operator->() const noexcept { return address_; }
  pointer get() const noexcept { return address_; }
  pointer get_raw() const noexcept { return address_; }
  pointer get_decorated() const noexcept { return address_; }
  operator pointer() const noexcept { return address_; }

  void prefetch(std::size_t) const noexcept {}

  multi_ptr& operator+=(difference_type count) noexcept {
    address_ += count;
    return *this;
  }
  multi_ptr& operator-=(difference_type count) noexcept { return *this += -count; }
  multi_ptr& operator++() noexcept { return *this += 1; }
  multi_ptr& operator--() noexcept { return *this += -1; }
  multi_ptr operator++(int) noexcept { return multi_ptr(address_++); }
  multi_ptr operator--(int) noexcept { return multi_ptr(address_--); }
  multi_ptr operator+(difference_type count) const noexcept { return multi_ptr(address_ + count); }
  multi_ptr operator-(difference_type count) const noexcept { return multi_ptr(address_ - count); }

 private:
  pointer address_ = nullptr;
};

template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P>
multi_ptr(accessor<T, Dimensions, Mode, Target, P>)
    -> multi_ptr<detail::accessed_type<T, Mode>, detail::space_of(Target), access::decorated::no>;
template <typename T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, access::address_space::local_space, access::decorated::no>;

template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* address) noexcept {
  return multi_ptr<ElementType, Space, DecorateAddress>(
      detail::points_into(Space, address) ? address : nullptr);
}

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* address) noexcept {
  return sycl::address_space_cast<Space, DecorateAddress>(address);
}

#define SPOKE_POINTER_ALIASES(space)                                                  \
  template <typename T, access::decorated Decoration = access::decorated::legacy>     \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decoration>; \
  template <typename T>                                                               \
  using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;                    \
  template <typename T>                                                               \
  using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
SPOKE_POINTER_ALIASES(global)
SPOKE_POINTER_ALIASES(local)
SPOKE_POINTER_ALIASES(private)
SPOKE_POINTER_ALIASES(generic)
#undef SPOKE_POINTER_ALIASES

template <typename T>
using constant_ptr = multi_ptr<T, access::address_space::constant_space, access::decorated::legacy>;

}  // namespace sycl
