#pragma once

namespace spoke {

// The attribute of a kernel's entry that says that no two of its captured pointers lead to one
// object that it writes.
inline constexpr const char* restrict_attribute = "spoke.restrict";

}  // namespace spoke
