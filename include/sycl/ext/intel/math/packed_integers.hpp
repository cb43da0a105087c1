// Arithmetic on the two halves or the four bytes of a word. In a name, s means signed, u unsigned,
// and a second s saturating.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace sycl::detail {

// `function` gets each pair of parts as ints. Its result is cut to a part, or else clamped.
template <typename Part, bool Saturates, typename Function>
unsigned map_parts(unsigned left, unsigned right, Function function) {
  using limits = std::numeric_limits<Part>;
  unsigned result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part)) {
    int each = function(static_cast<Part>(left >> shift), static_cast<Part>(right >> shift));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): the sign is wanted
    if (Saturates && each < limits::min()) each = limits::min();
    if (Saturates && each > limits::max()) each = limits::max();
    result |= unsigned{static_cast<std::make_unsigned_t<Part>>(each)} << shift;
  }
  return result;
}

}  // namespace sycl::detail

namespace sycl::ext::intel::math {

#define SPOKE_ON_PARTS(name, Part, saturates, second, ...)                       \
  template <typename = unsigned>                                                 \
  unsigned name(unsigned x, unsigned y second) {                                 \
    return sycl::detail::map_parts<Part, saturates>(                             \
        x, y, [](int a, [[maybe_unused]] int b) -> int { return __VA_ARGS__; }); \
  }
#define SPOKE_PACKED(name, kind, saturates, second, ...)                   \
  SPOKE_ON_PARTS(name##2, std::kind##16_t, saturates, second, __VA_ARGS__) \
  SPOKE_ON_PARTS(name##4, std::kind##8_t, saturates, second, __VA_ARGS__)
#define SPOKE_EITHER_SIGN(name, ...)               \
  SPOKE_PACKED(name##s, int, false, , __VA_ARGS__) \
  SPOKE_PACKED(name##u, uint, false, , __VA_ARGS__)
#define SPOKE_ORDER(name, op)              \
  SPOKE_EITHER_SIGN(vcmp##name, -(a op b)) \
  SPOKE_EITHER_SIGN(vset##name, a op b)
// clang-format off
SPOKE_PACKED(vabs, int, false, = 0, a < 0 ? -a : a)
SPOKE_PACKED(vabsss, int, true, = 0, a < 0 ? -a : a)
SPOKE_PACKED(vneg, int, false, = 0, -a)
SPOKE_PACKED(vnegss, int, true, = 0, -a)
SPOKE_PACKED(vadd, uint, false, , a + b)
SPOKE_PACKED(vaddss, int, true, , a + b)
SPOKE_PACKED(vaddus, uint, true, , a + b)
SPOKE_PACKED(vsub, uint, false, , a - b)
SPOKE_PACKED(vsubss, int, true, , a - b)
SPOKE_PACKED(vsubus, uint, true, , a - b)
SPOKE_PACKED(vhaddu, uint, false, , (a + b) / 2)
SPOKE_PACKED(vcmpeq, uint, false, , -(a == b))
SPOKE_PACKED(vcmpne, uint, false, , -(a != b))
SPOKE_PACKED(vseteq, uint, false, , a == b)
SPOKE_PACKED(vsetne, uint, false, , a != b)
SPOKE_EITHER_SIGN(vabsdiff, a < b ? b - a : a - b)
SPOKE_EITHER_SIGN(vavg, (a + b + (a + b < 0 ? -1 : 1)) / 2)
SPOKE_EITHER_SIGN(vmax, a < b ? b : a)
SPOKE_EITHER_SIGN(vmin, a < b ? a : b)
SPOKE_ORDER(lt, <)
SPOKE_ORDER(le, <=)
SPOKE_ORDER(gt, >)
SPOKE_ORDER(ge, >=)
// clang-format on
#undef SPOKE_ORDER
#undef SPOKE_EITHER_SIGN
#undef SPOKE_PACKED
#undef SPOKE_ON_PARTS

#define SPOKE_SUM_OF_DIFFERENCES(suffix, bits)                       \
  template <typename = unsigned>                                     \
  unsigned vsad##suffix(unsigned x, unsigned y) {                    \
    unsigned sum = 0;                                                \
    for (unsigned shift = 0; shift < 32; shift += (bits))            \
      sum += vabsdiff##suffix(x, y) >> shift & ((1U << (bits)) - 1); \
    return sum;                                                      \
  }
SPOKE_SUM_OF_DIFFERENCES(s2, 16)
SPOKE_SUM_OF_DIFFERENCES(u2, 16)
SPOKE_SUM_OF_DIFFERENCES(s4, 8)
SPOKE_SUM_OF_DIFFERENCES(u4, 8)
#undef SPOKE_SUM_OF_DIFFERENCES

}  // namespace sycl::ext::intel::math
