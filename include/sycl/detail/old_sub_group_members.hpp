// The members that DPC++ gave `sub_group` before SYCL 2020 had functions for them.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/shuffle.hpp>
#include <sycl/id.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

struct old_sub_group_members {
  template <typename T>
  T shuffle(T x, id<1> source) const {
    return detail::shuffle(x, static_cast<std::uint32_t>(source[0]));
  }
  template <typename T>
  T shuffle_down(T x, std::uint32_t delta) const {
    return detail::shuffle(x, __spoke_sub_group_local_id() + delta);
  }
  template <typename T>
  T shuffle_up(T x, std::uint32_t delta) const {
    return detail::shuffle(x, __spoke_sub_group_local_id() - delta);
  }
  template <typename T>
  T shuffle_xor(T x, id<1> mask) const {
    return detail::shuffle(x, __spoke_sub_group_local_id() ^ static_cast<std::uint32_t>(mask[0]));
  }

  // All members pass one address. Their elements lie side by side there.
  template <typename T>
  std::remove_cv_t<T> load(T* from) const {
    return from[place_of(0)];
  }
  template <typename T, access::address_space Space, access::decorated Decoration>
  std::remove_cv_t<T> load(multi_ptr<T, Space, Decoration> from) const {
    return from[place_of(0)];
  }
  template <int N, typename T, access::address_space Space, access::decorated Decoration>
  vec<std::remove_cv_t<T>, N> load(multi_ptr<T, Space, Decoration> from) const {
    vec<std::remove_cv_t<T>, N> x{};
    for (int i = 0; i < N; ++i) x[i] = from[place_of(i)];
    return x;
  }

  template <typename T>
  void store(T* to, const not_deduced<T>& x) const {
    to[place_of(0)] = x;
  }
  template <typename T, access::address_space Space, access::decorated Decoration>
  void store(multi_ptr<T, Space, Decoration> to, const not_deduced<T>& x) const {
    to[place_of(0)] = x;
  }
  template <int N, typename T, access::address_space Space, access::decorated Decoration>
  void store(multi_ptr<T, Space, Decoration> to, const vec<T, N>& x) const {
    for (int i = 0; i < N; ++i) to[place_of(i)] = x[i];
  }

 private:
  static std::ptrdiff_t place_of(int element) {
    return element * __spoke_sub_group_max_size() + __spoke_sub_group_local_id();
  }
};

}  // namespace sycl::detail
