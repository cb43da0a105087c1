// What accessors to buffers hold and share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/memory.hpp>
#include <sycl/detail/accessor_base.hpp>
#include <sycl/detail/box.hpp>
#include <sycl/detail/buffer_base.hpp>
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

constexpr abi::access access_of(access_mode mode) noexcept {
  if (mode == access_mode::read) return abi::access::read;
  if (mode == access_mode::discard_write || mode == access_mode::discard_read_write)
    return abi::access::overwrite;
  return abi::access::write;
}

// What an accessor's type says.
struct access_kind {
  std::size_t element_bytes;
  bool is_scalar;
  access_mode mode;
  target where;
};

// Without a group, it makes a placeholder or a host accessor.
inline abi::accessor_slot open_buffer(abi::object* buffer, const abi::box& box, access_kind kind,
                                      const property_list& properties, abi::command_group* group) {
  const abi::access use = access_of(kind.mode);
  if (kind.where == target::device || kind.where == target::constant_buffer)
    return abi::create_device_accessor(buffer, box, use, values_of(properties), group);
  if (kind.where == target::host_buffer && group == nullptr)
    return abi::create_host_accessor(buffer, box, use, values_of(properties));
  return abi::create_accessor(buffer, box, use, values_of(properties), group);
}

struct no_extent {
  no_extent() = default;
  explicit no_extent(const range<1>&) noexcept {}
};

template <typename Slot, int Rank>
class buffer_view {
 public:
  buffer_view() = default;

  // `part` is null for the whole buffer, and `offset` for its start.
  buffer_view(const buffer_base<Rank>& source, access_kind kind, abi::command_group* group,
              const range<Rank>* part, const id<Rank>* offset, const property_list& properties)
      : buffer_view(source, kind, group, part != nullptr ? *part : all_of(source, kind),
                    offset != nullptr ? *offset : id<Rank>(), properties) {}

  std::size_t size() const noexcept { return part_.size(); }
  std::size_t get_count() const noexcept { return size(); }
  bool empty() const noexcept { return size() == 0; }
  range<Rank> get_range() const noexcept { return part_; }
  id<Rank> get_offset() const noexcept { return offset_; }

  bool is_placeholder() const noexcept {
    if (__spoke_on_device()) return (identity() & abi::placeholder_mark) != 0;
    return state() != nullptr && abi::is_placeholder(state());
  }

  template <typename Property>
  bool has_property() const noexcept {
    if (__spoke_on_device())
      return Property::id == abi::property::no_init && (identity() & abi::no_init_mark) != 0;
    return state() != nullptr && abi::properties_of(state()).has(Property::id);
  }

  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>(state() != nullptr ? abi::properties_of(state())
                                                             : abi::properties());
  }

  friend bool operator==(const buffer_view& a, const buffer_view& b) noexcept {
    return a.identity() == b.identity();
  }
  friend bool operator!=(const buffer_view& a, const buffer_view& b) noexcept { return !(a == b); }

 protected:
  friend internals;
  friend hash_accessor;

  static constexpr bool contiguous = Rank == 1;
  static constexpr access::address_space space = access::address_space::global_space;

  abi::object* state() const noexcept { return slot_.state(); }
  std::uintptr_t identity() const noexcept { return reinterpret_cast<std::uintptr_t>(state()); }
  void* first() const noexcept { return slot_.data(); }
  range<Rank> extent() const noexcept {
    if constexpr (Rank == 1)
      return part_;
    else
      return extent_;
  }

  // How far the first accessed element is from the buffer's.
  std::size_t linear_offset() const noexcept { return linear_index(offset_, extent()); }

 private:
  buffer_view(const buffer_base<Rank>& source, access_kind kind, abi::command_group* group,
              const range<Rank>& part, const id<Rank>& offset, const property_list& properties)
      : slot_(open_buffer(internals::state(source),
                          box_of(kind.element_bytes, source.get_range(), part, offset), kind,
                          properties, group)),
        part_(part),
        offset_(offset),
        extent_(source.get_range()) {}

  static range<Rank> all_of(const buffer_base<Rank>& source, access_kind kind) noexcept {
    range<Rank> part = source.get_range();
    if (kind.is_scalar && part[0] > 1) part[0] = 1;
    return part;
  }

  Slot slot_;
  range<Rank> part_;
  id<Rank> offset_;
  [[no_unique_address]] std::conditional_t<Rank == 1, no_extent, range<Rank>> extent_;
};

// Whether an accessor to `DataT` can be made from a buffer of `T`.
template <typename T, typename DataT, access_mode Mode>
using if_accessible = only_if<std::is_same_v<const T, const DataT> &&
                              (!std::is_const_v<T> || Mode == access_mode::read)>;

}  // namespace detail
}  // namespace sycl
