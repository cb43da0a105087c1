#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include <sycl/math.hpp>

namespace sycl {
namespace detail {

template <typename... Points>
using if_points =
    only_if<common<Points...>::is_real &&
            ((element_count<Points> == element_count<typename common<Points...>::type>) && ...)>;

// Sums over halves are taken in float.
template <typename Point>
using measure_of = computed_as<element_of<Point>>;

template <typename Point>
measure_of<Point> sum_of_squares(const Point& p, measure_of<Point> scale = 1) {
  measure_of<Point> sum = 0;
  for (std::size_t i = 0; i < element_count<Point>; ++i) {
    const measure_of<Point> scaled = element_at(p, i) * scale;
    sum = i == 0 ? scaled * scaled : sum + scaled * scaled;
  }
  return sum;
}

// A power of two that keeps the squares of `p` from overflowing or vanishing.
template <typename Point>
measure_of<Point> safe_scale(const Point& p) {
  using T = measure_of<Point>;
  using limits = std::numeric_limits<T>;
  constexpr auto large = static_cast<T>(std::is_same_v<T, double> ? 0x1p600 : 0x1p90);
  const T sum = sum_of_squares(p);
  return sum > limits::max() ? 1 / large : sum < limits::min() / limits::epsilon() ? large : 1;
}

}  // namespace detail

template <typename P, typename Q, detail::if_points<P, Q> = 0>
detail::element_of<P> dot(const P& p, const Q& q) {
  using T = detail::measure_of<P>;
  T sum = static_cast<T>(detail::element_at(p, 0)) * detail::element_at(q, 0);
  for (std::size_t i = 1; i < detail::element_count<P>; ++i)
    sum += static_cast<T>(detail::element_at(p, i)) * detail::element_at(q, i);
  return sum;
}

template <typename P, typename Q, detail::if_points<P, Q> = 0,
          detail::only_if<detail::element_count<P> == 3 || detail::element_count<P> == 4> = 0>
detail::value_of<P> cross(const P& p, const Q& q) {
  detail::value_of<P> result{};
  using T = detail::measure_of<P>;
  result[0] = T{p[1]} * q[2] - T{p[2]} * q[1];
  result[1] = T{p[2]} * q[0] - T{p[0]} * q[2];
  result[2] = T{p[0]} * q[1] - T{p[1]} * q[0];
  return result;
}

template <typename P, detail::if_points<P> = 0>
detail::element_of<P> length(const P& p) {
  const auto scale = detail::safe_scale(p);
  return sycl::sqrt(detail::sum_of_squares(p, scale)) * (1 / scale);
}

template <typename P, detail::if_points<P> = 0>
detail::element_of<P> fast_length(const P& p) {
  return sycl::sqrt(detail::sum_of_squares(p));
}

template <typename P, typename Q, detail::if_points<P, Q> = 0>
detail::element_of<P> distance(const P& p, const Q& q) {
  return sycl::length(p - q);
}

template <typename P, typename Q, detail::if_points<P, Q> = 0>
detail::element_of<P> fast_distance(const P& p, const Q& q) {
  return sycl::fast_length(p - q);
}

template <typename P, detail::if_points<P> = 0>
detail::value_of<P> fast_normalize(const P& p) {
  const auto sum = detail::sum_of_squares(p);
  const auto factor = sum == 0 ? 1 : sycl::rsqrt(sum);
  return detail::map_elements<detail::value_of<P>>([=](auto x) { return x * factor; }, p);
}

// Infinite elements count as 1, and the others then as 0.
template <typename P, detail::if_points<P> = 0>
detail::value_of<P> normalize(const P& p) {
  using T = detail::measure_of<P>;
  constexpr T largest = std::numeric_limits<T>::max();
  const T scale = detail::safe_scale(p);
  const T sum = detail::sum_of_squares(p, scale);
  if (sum > largest)
    return sycl::fast_normalize(detail::map_elements<detail::value_of<P>>(
        [](T x) { return sycl::copysign(sycl::fabs(x) > largest ? T{1} : T{0}, x); }, p));
  const T factor = sum == 0 ? 1 : sycl::rsqrt(sum);
  return detail::map_elements<detail::value_of<P>>([=](T x) { return x * scale * factor; }, p);
}

}  // namespace sycl
