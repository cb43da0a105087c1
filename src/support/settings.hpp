// Settings from the environment, read as people type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace spoke {

// The value without surrounding white space; nothing if that leaves it empty.
std::optional<std::string> text_setting(const char* name);

// Takes 1/0, on/off, true/false and yes/no in any case, and throws on anything else.
bool flag_setting(const char* name, bool fallback);

// Throws unless the value is a whole number from `least` to `most`.
std::optional<std::uint64_t> number_setting(const char* name, std::uint64_t least,
                                            std::uint64_t most);

}  // namespace spoke
