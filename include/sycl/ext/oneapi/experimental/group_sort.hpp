// sycl_ext_oneapi_group_sort. Every sorter is one stable merge sort, with its own order.
#pragma once

#include <bitset>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/ext/oneapi/experimental/group_helpers.hpp>
#include <sycl/group.hpp>

namespace sycl::detail {

// Each element finds its own place in the merge of its run with the run beside it.
template <typename Group, typename From, typename To, typename Less>
void merge_runs(Group g, From from, To to, std::size_t count, std::size_t width, const Less& less) {
  for (std::size_t i = g.get_local_linear_id(); i < count; i += g.get_local_linear_range()) {
    const bool is_left = (i & width) == 0;
    const std::size_t other = (i & ~(width - 1)) ^ width;
    std::size_t low = other, high = other + width < count ? other + width : count;
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      if (is_left ? less(from[middle], from[i]) : !less(from[i], from[middle]))
        low = middle + 1;
      else
        high = middle;
    }
    to[(i & ~width) + low - other] = from[i];
  }
  sycl::group_barrier(g);
}

template <typename Group, typename Pointer, typename T, typename Less>
void merge_sort(Group g, Pointer first, std::size_t count, T* spare, const Less& less) {
  sycl::group_barrier(g);
  // A merge with nothing beside it is a copy, so the last pair always ends in `first`.
  for (std::size_t width = 1; width < count; width *= 4) {
    detail::merge_runs(g, first, spare, count, width, less);
    detail::merge_runs(g, spare, first, count, 2 * width, less);
  }
}

template <typename Less>
class sorter {
 protected:
  sorter(std::byte* scratch, Less less) : scratch_(scratch), less_(less) {}

  template <typename T>
  static constexpr std::size_t bytes_for(std::size_t count) {
    return count * sizeof(T) + alignof(T);
  }

  template <typename Group, typename Pointer>
  void sort_range(Group g, Pointer first, Pointer last) const {
    using element = std::decay_t<decltype(*first)>;
    detail::merge_sort(g, first, last - first, room_for<element>(), less_);
  }

  // Sorts the members' own elements, which `get` and `set` reach by an index below `Count`.
  template <std::size_t Count, typename Properties, typename Group, typename Get, typename Set>
  void sort_own(Group g, const Get& get, const Set& set) const {
    using namespace ext::oneapi::experimental;
    using element = decltype(get(0));
    element* all = room_for<element>();
    const std::size_t count = Count * g.get_local_linear_range();
    sycl::group_barrier(g);
    for (std::size_t i = 0; i < Count; ++i)
      all[detail::place_in<input_data_placement_key, Properties, Count>(g, i)] = get(i);
    detail::merge_sort(g, all, count, all + count,
                       [&](const element& a, const element& b) { return less_(a.key, b.key); });
    for (std::size_t i = 0; i < Count; ++i)
      set(i, all[detail::place_in<output_data_placement_key, Properties, Count>(g, i)]);
  }

 private:
  template <typename T>
  T* room_for() const {
    return reinterpret_cast<T*>(scratch_ +
                                (-reinterpret_cast<std::uintptr_t>(scratch_) % alignof(T)));
  }

  std::byte* scratch_;
  Less less_;
};

template <typename Less>
struct range_sorter : sorter<Less> {
  range_sorter(span<std::byte> scratch, Less less) : sorter<Less>(scratch.data(), less) {}

  template <typename Group, typename Pointer>
  void operator()(Group g, Pointer first, Pointer last) const {
    this->sort_range(g, first, last);
  }
};

template <typename T, typename Less, std::size_t Count>
class key_sorter : sorter<Less> {
  struct element {
    T key;
  };

 public:
  key_sorter(span<std::byte> scratch, Less less) : sorter<Less>(scratch.data(), less) {}

  template <typename Group>
  T operator()(Group g, T key) const {
    (*this)(g, span<T, 1>(&key, 1), ext::oneapi::experimental::empty_properties_t());
    return key;
  }
  template <typename Group, typename Properties>
  void operator()(Group g, span<T, Count> keys, Properties) const {
    this->template sort_own<Count, Properties>(
        g, [&](std::size_t i) { return element{keys[i]}; },
        [&](std::size_t i, const element& sorted) { keys[i] = sorted.key; });
  }

  static constexpr std::size_t memory_required(memory_scope, std::size_t members) {
    return sorter<Less>::template bytes_for<element>(2 * Count * members);
  }
};

template <typename Key, typename Value, typename Less, std::size_t Count>
class pair_sorter : sorter<Less> {
  struct element {
    Key key;
    Value value;
  };

 public:
  pair_sorter(span<std::byte> scratch, Less less) : sorter<Less>(scratch.data(), less) {}

  template <typename Group>
  std::tuple<Key, Value> operator()(Group g, Key key, Value value) const {
    (*this)(g, span<Key, 1>(&key, 1), span<Value, 1>(&value, 1),
            ext::oneapi::experimental::empty_properties_t());
    return {key, value};
  }
  template <typename Group, typename Properties>
  void operator()(Group g, span<Key, Count> keys, span<Value, Count> values, Properties) const {
    this->template sort_own<Count, Properties>(
        g, [&](std::size_t i) { return element{keys[i], values[i]}; },
        [&](std::size_t i, const element& sorted) {
          keys[i] = sorted.key;
          values[i] = sorted.value;
        });
  }

  static constexpr std::size_t memory_required(memory_scope, std::size_t members) {
    return sorter<Less>::template bytes_for<element>(2 * Count * members);
  }
};

// Orders numbers by some of their bits, as a radix sort does.
template <typename T, bool Descends>
class by_bits {
  using bits = bits_of<T>;

 public:
  using mask = std::bitset<sizeof(T) * CHAR_BIT>;
  explicit by_bits(const mask& chosen) : mask_(static_cast<bits>(chosen.to_ullong())) {}

  bool operator()(T a, T b) const { return Descends ? rank(b) < rank(a) : rank(a) < rank(b); }

 private:
  bits rank(T value) const {
    constexpr bits sign = bits{1} << (sizeof(T) * CHAR_BIT - 1);
    const auto raw = sycl::bit_cast<bits>(value);
    if constexpr (std::is_integral_v<T>)
      return (std::is_signed_v<T> ? raw ^ sign : raw) & mask_;
    else
      return ((raw & sign) != 0 ? ~raw : raw | sign) & mask_;
  }

  bits mask_;
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

enum class sorting_order { ascending, descending };

namespace default_sorters {

template <typename Less = std::less<>>
struct joint_sorter : sycl::detail::range_sorter<Less> {
  template <std::size_t Extent>
  joint_sorter(span<std::byte, Extent> scratch, Less less = {})
      : joint_sorter::range_sorter(scratch, less) {}

  template <typename T>
  static constexpr std::size_t memory_required(memory_scope, std::size_t count) {
    return joint_sorter::template bytes_for<T>(count);
  }
};

template <typename T, typename Less = std::less<>, std::size_t Count = 1>
struct group_sorter : sycl::detail::key_sorter<T, Less, Count> {
  group_sorter(span<std::byte> scratch, Less less = {}) : group_sorter::key_sorter(scratch, less) {}
};

template <typename Key, typename Value, typename Less = std::less<>, std::size_t Count = 1>
struct group_key_value_sorter : sycl::detail::pair_sorter<Key, Value, Less, Count> {
  group_key_value_sorter(span<std::byte> scratch, Less less = {})
      : group_key_value_sorter::pair_sorter(scratch, less) {}
};

}  // namespace default_sorters

namespace radix_sorters {

template <typename T, sorting_order Order>
using order_of = sycl::detail::by_bits<T, Order == sorting_order::descending>;

template <typename T, sorting_order Order = sorting_order::ascending, unsigned BitsPerPass = 4>
struct joint_sorter : sycl::detail::range_sorter<order_of<T, Order>> {
  joint_sorter(span<std::byte> scratch, typename order_of<T, Order>::mask bits = ULLONG_MAX)
      : joint_sorter::range_sorter(scratch, order_of<T, Order>(bits)) {}

  static constexpr std::size_t memory_required(memory_scope, std::size_t count) {
    return joint_sorter::template bytes_for<T>(count);
  }
};

template <typename T, sorting_order Order = sorting_order::ascending, std::size_t Count = 1,
          unsigned BitsPerPass = 4>
struct group_sorter : sycl::detail::key_sorter<T, order_of<T, Order>, Count> {
  group_sorter(span<std::byte> scratch, typename order_of<T, Order>::mask bits = ULLONG_MAX)
      : group_sorter::key_sorter(scratch, order_of<T, Order>(bits)) {}
};

template <typename Key, typename Value, sorting_order Order = sorting_order::ascending,
          std::size_t Count = 1, unsigned BitsPerPass = 4>
struct group_key_value_sorter : sycl::detail::pair_sorter<Key, Value, order_of<Key, Order>, Count> {
  group_key_value_sorter(span<std::byte> scratch,
                         typename order_of<Key, Order>::mask bits = ULLONG_MAX)
      : group_key_value_sorter::pair_sorter(scratch, order_of<Key, Order>(bits)) {}
};

}  // namespace radix_sorters

// Each takes a group and a sorter, or else a group with a scratchpad and perhaps an order.
template <typename Group, typename Pointer, typename How = std::less<>>
void joint_sort(Group g, Pointer first, Pointer last, How how = {}) {
  if constexpr (is_group_v<Group>)
    how(g, first, last);
  else
    default_sorters::joint_sorter<How>(g.get_memory(), how)(g.get_group(), first, last);
}

template <typename Group, typename T, typename How = std::less<>,
          sycl::detail::only_if<!sycl::detail::is_any_span<T>> = 0>
T sort_over_group(Group g, T key, How how = {}) {
  if constexpr (is_group_v<Group>)
    return how(g, key);
  else
    return default_sorters::group_sorter<T, How>(g.get_memory(), how)(g.get_group(), key);
}

template <typename Group, typename Key, typename Value, typename How = std::less<>,
          sycl::detail::only_if<!sycl::detail::is_any_span<Key>> = 0>
std::tuple<Key, Value> sort_key_value_over_group(Group g, Key key, Value value, How how = {}) {
  if constexpr (is_group_v<Group>)
    return how(g, key, value);
  else
    return default_sorters::group_key_value_sorter<Key, Value, How>(g.get_memory(), how)(
        g.get_group(), key, value);
}

// With several elements for each member, properties may come last.
template <typename Group, typename T, std::size_t Count, typename How = std::less<>,
          typename Properties = empty_properties_t>
void sort_over_group(Group g, span<T, Count> keys, How how = {}, Properties placement = {}) {
  if constexpr (is_property_list_v<How>)
    experimental::sort_over_group(g, keys, std::less<>(), how);
  else if constexpr (is_group_v<Group>)
    how(g, keys, placement);
  else
    default_sorters::group_sorter<T, How, Count>(g.get_memory(), how)(g.get_group(), keys,
                                                                      placement);
}

template <typename Group, typename Key, typename Value, std::size_t Count,
          typename How = std::less<>, typename Properties = empty_properties_t>
void sort_key_value_over_group(Group g, span<Key, Count> keys, span<Value, Count> values,
                               How how = {}, Properties placement = {}) {
  if constexpr (is_property_list_v<How>)
    experimental::sort_key_value_over_group(g, keys, values, std::less<>(), how);
  else if constexpr (is_group_v<Group>)
    how(g, keys, values, placement);
  else
    default_sorters::group_key_value_sorter<Key, Value, How, Count>(g.get_memory(), how)(
        g.get_group(), keys, values, placement);
}

}  // namespace sycl::ext::oneapi::experimental
