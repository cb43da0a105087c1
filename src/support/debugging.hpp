// The tools that may be watching this process.
#pragma once

#include <cstddef>

// AddressSanitizer's, or null.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(
    const volatile void* first, std::size_t bytes);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(
    const volatile void* first, std::size_t bytes);
}

namespace spoke {

inline bool has_address_sanitizer() { return &__asan_poison_memory_region != nullptr; }

// Tracers that only watch, such as strace, do not count.
bool has_debugger();

}  // namespace spoke
