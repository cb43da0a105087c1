// sycl_ext_oneapi_sub_group_mask: a bit for each member of a sub-group.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/group.hpp>

namespace sycl::ext::oneapi {

struct sub_group_mask {
  static constexpr std::size_t max_bits = 64;

  class reference {
   public:
    reference(sub_group_mask& mask, id<1> place) : mask_(mask), place_(place) {}
    reference(const reference&) = default;

    reference& operator=(bool value) {
      mask_.set(place_, value);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns the bit
    reference& operator=(const reference& other) { return *this = static_cast<bool>(other); }
    operator bool() const { return mask_.test(place_); }
    bool operator~() const { return !mask_.test(place_); }
    reference& flip() { return *this = !mask_.test(place_); }

   private:
    sub_group_mask& mask_;
    id<1> place_;
  };

  sub_group_mask() = default;
  sub_group_mask(unsigned long long bits) { assign(bits); }
  template <typename T, std::size_t Count>
  sub_group_mask(const marray<T, Count>& bits) {
    insert_bits(bits);
  }

  bool operator[](id<1> place) const { return test(place); }
  reference operator[](id<1> place) { return {*this, place}; }
  bool test(id<1> place) const { return (bits_ & shifted_up(1, place[0])) != 0; }

  bool all() const { return bits_ == lowest(size_); }
  bool any() const { return bits_ != 0; }
  bool none() const { return bits_ == 0; }
  std::uint32_t count() const { return __builtin_popcountll(bits_); }
  std::uint32_t size() const { return size_; }
  id<1> find_low() const { return none() ? size_ : __builtin_ctzll(bits_); }
  id<1> find_high() const { return none() ? size_ : max_bits - 1 - __builtin_clzll(bits_); }

  // `T` is an integer or an marray of them.
  template <typename T>
  void insert_bits(const T& bits, id<1> first = 0) {
    constexpr std::size_t width = CHAR_BIT * sizeof(sycl::detail::element_of<T>);
    for (std::size_t i = 0; i < sycl::detail::element_count<T>; ++i) {
      const std::size_t place = first[0] + i * width;
      const auto part = static_cast<sycl::detail::bits_of<sycl::detail::element_of<T>>>(
          sycl::detail::element_at(bits, i));
      assign((bits_ & ~shifted_up(lowest(width), place)) | shifted_up(part, place));
    }
  }
  template <typename T>
  void extract_bits(T& bits, id<1> first = 0) const {
    using element = sycl::detail::element_of<T>;
    if constexpr (sycl::detail::is_array<T>)
      for (std::size_t i = 0; i < bits.size(); ++i)
        extract_bits(bits[i], first[0] + i * CHAR_BIT * sizeof(element));
    else
      bits = static_cast<element>(shifted_down(bits_, first[0]));
  }

  void set() { assign(~std::uint64_t{0}); }
  void set(id<1> place, bool value = true) {
    assign((bits_ & ~shifted_up(1, place[0])) | shifted_up(value, place[0]));
  }
  void reset() { bits_ = 0; }
  void reset(id<1> place) { set(place, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { assign(~bits_); }
  void flip(id<1> place) { assign(bits_ ^ shifted_up(1, place[0])); }

  bool operator==(const sub_group_mask& other) const { return bits_ == other.bits_; }
  bool operator!=(const sub_group_mask& other) const { return bits_ != other.bits_; }

#define SPOKE_MASK_OPERATOR(op)                                                         \
  sub_group_mask& operator op## = (const sub_group_mask& other) {                       \
    return assign(bits_ op other.bits_);                                                \
  }                                                                                     \
  friend sub_group_mask operator op(sub_group_mask left, const sub_group_mask& right) { \
    return left op## = right;                                                           \
  }
  SPOKE_MASK_OPERATOR(&)
  SPOKE_MASK_OPERATOR(|)
  SPOKE_MASK_OPERATOR(^)
#undef SPOKE_MASK_OPERATOR

  sub_group_mask& operator<<=(std::size_t distance) { return assign(shifted_up(bits_, distance)); }
  sub_group_mask& operator>>=(std::size_t distance) {
    return assign(shifted_down(bits_, distance));
  }
  sub_group_mask operator<<(std::size_t distance) const {
    return sub_group_mask(*this) <<= distance;
  }
  sub_group_mask operator>>(std::size_t distance) const {
    return sub_group_mask(*this) >>= distance;
  }
  sub_group_mask operator~() const { return sub_group_mask(*this).assign(~bits_); }

 private:
  static std::uint64_t shifted_up(std::uint64_t bits, std::size_t distance) {
    return distance < max_bits ? bits << distance : 0;
  }
  static std::uint64_t shifted_down(std::uint64_t bits, std::size_t distance) {
    return distance < max_bits ? bits >> distance : 0;
  }
  static std::uint64_t lowest(std::size_t count) { return shifted_up(1, count) - 1; }

  sub_group_mask& assign(std::uint64_t bits) {
    bits_ = bits & lowest(size_);
    return *this;
  }

  std::uint64_t bits_ = 0;
  std::uint32_t size_ = __spoke_on_device() ? __spoke_sub_group_max_size() : max_bits;
};

template <typename Group, sycl::detail::only_if<std::is_same_v<Group, sycl::sub_group>> = 0>
sub_group_mask group_ballot(Group, bool predicate = true) {
  return __spoke_ballot(predicate);
}

}  // namespace sycl::ext::oneapi
