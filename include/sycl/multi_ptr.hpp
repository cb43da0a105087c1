// Kernels see one address space, and each target infers the real ones, so every `multi_ptr` holds a
// plain pointer and decoration changes only which conversions are implicit.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include <sycl/access.hpp>
#include <sycl/detail/traits.hpp>

namespace sycl {

template <typename T>
struct remove_decoration {
  using type = T;
};
template <typename T>
using remove_decoration_t = T;

namespace detail {

template <typename Accessor>
using multi_ptr_of =
    decltype(std::declval<const Accessor&>().template get_multi_ptr<access::decorated::no>());

constexpr bool space_includes(access::address_space outer, access::address_space inner) {
  return outer == inner || outer == access::address_space::generic_space;
}

// Constant memory is global memory that kernels only read.
constexpr bool accessor_fits(access::address_space pointer, access::address_space accessor) {
  return space_includes(pointer, accessor) || (pointer == access::address_space::constant_space &&
                                               accessor == access::address_space::global_space);
}

}  // namespace detail

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = DecorateAddress == access::decorated::legacy;

  template <typename From, access::address_space FromSpace>
  static constexpr bool widens =
      std::is_convertible_v<From*, ElementType*> && detail::space_includes(Space, FromSpace);
  template <typename From, access::address_space FromSpace>
  static constexpr bool narrows =
      !widens<From, FromSpace> && detail::space_includes(FromSpace, Space) &&
      (std::is_convertible_v<From*, ElementType*> ||
       (std::is_void_v<From> && std::is_const_v<From> <= std::is_const_v<ElementType>));

  // SYCL 1.2.1 makes pointers to mutable elements from accessors that only read.
  template <typename From>
  using accessed = std::conditional_t<is_legacy, std::remove_const_t<From>, From>;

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
            detail::only_if<widens<From, FromSpace>> = 0>
  multi_ptr(const multi_ptr<From, FromSpace, FromDecoration>& other) noexcept
      : address_(other.get()) {}
  template <typename From, access::address_space FromSpace, access::decorated FromDecoration,
            detail::only_if<narrows<From, FromSpace>> = 0>
  explicit multi_ptr(const multi_ptr<From, FromSpace, FromDecoration>& other) noexcept
      : address_(static_cast<pointer>(other.get())) {}

  template <typename Accessor, typename Source = detail::multi_ptr_of<Accessor>,
            typename From = accessed<typename Source::value_type>,
            detail::only_if<std::is_convertible_v<From*, pointer> &&
                            detail::accessor_fits(Space, Source::address_space)> = 0>
  multi_ptr(const Accessor& accessor)
      : address_(
            const_cast<From*>(accessor.template get_multi_ptr<access::decorated::no>().get())) {}

  reference operator*() const { return *address_; }
  reference operator[](difference_type index) const { return address_[index]; }
  pointer operator->() const noexcept { return address_; }
  pointer get() const noexcept { return address_; }
  pointer get_raw() const noexcept { return address_; }
  pointer get_decorated() const noexcept { return address_; }

  // Also what compares and subtracts two of these.
  operator pointer() const noexcept { return address_; }

  void prefetch(std::size_t) const noexcept {}

  friend multi_ptr& operator+=(multi_ptr& self, difference_type count) {
    self.address_ += count;
    return self;
  }
  friend multi_ptr& operator-=(multi_ptr& self, difference_type count) { return self += -count; }
  friend multi_ptr operator+(multi_ptr self, difference_type count) { return self += count; }
  friend multi_ptr operator-(multi_ptr self, difference_type count) { return self -= count; }
  friend multi_ptr& operator++(multi_ptr& self) { return self += 1; }
  friend multi_ptr& operator--(multi_ptr& self) { return self -= 1; }
  friend multi_ptr operator++(multi_ptr& self, int) { return ++self - 1; }
  friend multi_ptr operator--(multi_ptr& self, int) { return --self + 1; }

#define SPOKE_COMPARE_WITH_NULL(op)                                         \
  friend bool operator op(const multi_ptr& self, std::nullptr_t) noexcept { \
    return self.address_ op pointer();                                      \
  }                                                                         \
  friend bool operator op(std::nullptr_t, const multi_ptr& self) noexcept { \
    return pointer() op self.address_;                                      \
  }
  SPOKE_COMPARE_WITH_NULL(<)
  SPOKE_COMPARE_WITH_NULL(>)
  SPOKE_COMPARE_WITH_NULL(<=)
  SPOKE_COMPARE_WITH_NULL(>=)
#undef SPOKE_COMPARE_WITH_NULL

 private:
  pointer address_ = nullptr;
};

template <typename Accessor, typename Source = detail::multi_ptr_of<Accessor>>
multi_ptr(const Accessor&)
    -> multi_ptr<typename Source::value_type, Source::address_space, access::decorated::no>;

template <typename ElementType, access::address_space Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* address) {
  return multi_ptr<ElementType, Space, DecorateAddress>(address);
}

template <access::address_space Space, access::decorated DecorateAddress, typename ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* address) {
  return multi_ptr<ElementType, Space, DecorateAddress>(address);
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
