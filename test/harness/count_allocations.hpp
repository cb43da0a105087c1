// Counts each thread's calls of operator new. One file of a program may include it.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

namespace test {

inline thread_local std::size_t allocations = 0;

}  // namespace test

// NOLINTBEGIN(misc-definitions-in-headers): replacements cannot be inline
void* operator new(std::size_t bytes) {
  ++test::allocations;
  if (void* memory = std::malloc(bytes == 0 ? 1 : bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
// NOLINTEND(misc-definitions-in-headers)
