// sycl_ext_oneapi_dot_accumulate: the dot product of four bytes with four others, plus a number.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/vec.hpp>
#include <sycl/version.hpp>

namespace sycl::ext::oneapi {

template <typename A, typename B, sycl::detail::only_if<sizeof(A) == 1 && sizeof(B) == 1> = 0>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t sum) {
  return sum + (a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
}

// The bytes of a signed word are signed.
template <typename A, typename B,
          sycl::detail::only_if<std::is_integral_v<A> && std::is_integral_v<B>> = 0>
std::int32_t dot_acc(A a, B b, std::int32_t sum) {
  const auto bytes_of = [](auto word) {
    using byte = std::conditional_t<std::is_signed_v<decltype(word)>, std::int8_t, std::uint8_t>;
    return sycl::bit_cast<vec<byte, 4>>(word);
  };
  return oneapi::dot_acc(bytes_of(a), bytes_of(b), sum);
}

}  // namespace sycl::ext::oneapi
