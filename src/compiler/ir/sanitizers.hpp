#pragma once

namespace spoke {

// The module flag of an image whose file was compiled with -fsanitize=address.
inline constexpr const char* address_sanitizer_flag = "spoke.check_addresses";

}  // namespace spoke
