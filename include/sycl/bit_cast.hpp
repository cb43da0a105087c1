#pragma once

#include <type_traits>

#if __cplusplus >= 202002L
#include <bit>
#endif

namespace sycl {

#ifdef __cpp_lib_bit_cast
using std::bit_cast;
#else
template <typename To, typename From,
          std::enable_if_t<sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                               std::is_trivially_copyable_v<From>,
                           int> = 0>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

}  // namespace sycl
