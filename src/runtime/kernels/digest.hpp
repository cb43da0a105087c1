#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace spoke::runtime {

using digest = std::array<std::uint64_t, 2>;

// Guards against accidents, not against attacks.
digest digest_of(std::string_view bytes);

}  // namespace spoke::runtime
