#pragma once

#if __cplusplus >= 202002L
#include <bit>
#endif

namespace sycl {

#ifdef __cpp_lib_bit_cast
using std::bit_cast;
#else
template <typename To, typename From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}
#endif

}  // namespace sycl
