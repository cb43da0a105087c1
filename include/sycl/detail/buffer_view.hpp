// What accessors to buffers hold and share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/memory.hpp>
#include <sycl/detail/accessor_base.hpp>
#include <sycl/detail/box.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

namespace property {
struct no_init : detail::property_base<detail::abi::property::no_init> {};
}  // namespace property

inline constexpr property::no_init no_init{};

namespace detail {

// In kernels it is two plain words, and none of the runtime's functions is reached.
class tracked_slot {
 public:
  tracked_slot() = default;
  explicit tracked_slot(abi::accessor_slot owned) noexcept : slot_(owned) {}
  tracked_slot(const tracked_slot& other) noexcept : slot_(other.slot_) { note_copy(); }
  tracked_slot& operator=(const tracked_slot& other) noexcept {
    if (this == &other) return *this;
    const tracked_slot previous(slot_);
    slot_ = other.slot_;
    note_copy();
    return *this;
  }
  ~tracked_slot() {
    if (!__spoke_on_device() && slot_.state != nullptr) abi::release(slot_.state);
  }

  abi::object* state() const noexcept { return slot_.state; }

  void* data() const noexcept {
    if (__spoke_on_device()) return slot_.data;
    return slot_.data == nullptr ? nullptr : *static_cast<void* const*>(slot_.data);
  }

 private:
  void note_copy() const noexcept {
    if (!__spoke_on_device() && slot_.state != nullptr) abi::note_accessor_copy(&slot_);
  }

  abi::accessor_slot slot_;
};

// A host accessor's elements never move, so it keeps their address at hand.
class host_slot {
 public:
  host_slot() = default;
  explicit host_slot(abi::accessor_slot owned) noexcept
      : data_(*static_cast<void* const*>(owned.data)), state_(owned.state) {}

  abi::object* state() const noexcept { return state_.get(); }
  void* data() const noexcept { return data_; }

 private:
  void* data_ = nullptr;
  handle state_;
};

struct no_extent {
  no_extent() = default;
  explicit no_extent(const range<1>&) noexcept {}
};

template <typename Slot, int Rank>
class buffer_view {
 public:
  static constexpr bool contiguous = Rank == 1;

  buffer_view() = default;
  buffer_view(abi::accessor_slot owned, const range<Rank>& extent, const range<Rank>& part,
              const id<Rank>& offset) noexcept
      : slot_(owned), part_(part), offset_(offset), extent_(extent) {}

  abi::object* state() const noexcept { return slot_.state(); }
  std::uintptr_t identity() const noexcept { return reinterpret_cast<std::uintptr_t>(state()); }
  void* first() const noexcept { return slot_.data(); }
  range<Rank> part() const noexcept { return part_; }
  id<Rank> offset() const noexcept { return offset_; }
  range<Rank> extent() const noexcept {
    if constexpr (Rank == 1)
      return part_;
    else
      return extent_;
  }

 private:
  Slot slot_;
  range<Rank> part_;
  id<Rank> offset_;
  [[no_unique_address]] std::conditional_t<Rank == 1, no_extent, range<Rank>> extent_;
};

constexpr abi::access access_of(access_mode mode) noexcept {
  if (mode == access_mode::read) return abi::access::read;
  if (mode == access_mode::discard_write || mode == access_mode::discard_read_write)
    return abi::access::overwrite;
  return abi::access::write;
}

template <typename Derived, typename Slot, typename DataT, int Dimensions, access_mode Mode>
class buffer_accessor_base
    : public accessor_base<Derived, buffer_view<Slot, rank_of(Dimensions)>, DataT, Dimensions, Mode,
                           access::address_space::global_space> {
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const elements must have access_mode::read");

 public:
  using buffer_accessor_base::accessor_base::operator=;

  id<rank_of(Dimensions)> get_offset() const noexcept { return this->view_.offset(); }

  template <typename Property>
  bool has_property() const noexcept {
    return state() != nullptr && abi::properties_of(state()).has(Property::id);
  }

  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>(state() != nullptr ? abi::properties_of(state())
                                                             : abi::properties());
  }

 protected:
  friend internals;
  using buffer_accessor_base::accessor_base::accessor_base;
  using part_type = range<rank_of(Dimensions)>;
  using offset_type = id<rank_of(Dimensions)>;

  template <typename T>
  using if_element = only_if<std::is_same_v<const T, const DataT> &&
                             (!std::is_const_v<T> || Mode == access_mode::read)>;

  template <typename Buffer>
  static part_type all_of(const Buffer& source) {
    if constexpr (Dimensions == 0)
      return source.size() == 0 ? 0 : 1;
    else
      return source.get_range();
  }

  abi::object* state() const noexcept { return this->view_.state(); }

  // The buffer's first element, which a ranged accessor need not cover.
  accessed_type<DataT, Mode>* origin() const noexcept {
    return this->first() - linear_index(this->view_.offset(), this->view_.extent());
  }
};

}  // namespace detail
}  // namespace sycl
