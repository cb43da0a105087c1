// A child would wait for ever for a function's static variable that another thread was
// initialising at the fork. The linker sends the library's calls of the C++ runtime's guards here.
#include <cstdint>

#include "support/fork.hpp"

extern "C" {

int __real___cxa_guard_acquire(std::uint64_t* guard);
void __real___cxa_guard_release(std::uint64_t* guard);
void __real___cxa_guard_abort(std::uint64_t* guard);

int __wrap___cxa_guard_acquire(std::uint64_t* guard) {
  spoke::begin_fork_delay();
  const int must_initialise = __real___cxa_guard_acquire(guard);
  if (must_initialise == 0) spoke::end_fork_delay();
  return must_initialise;
}

void __wrap___cxa_guard_release(std::uint64_t* guard) {
  __real___cxa_guard_release(guard);
  spoke::end_fork_delay();
}

void __wrap___cxa_guard_abort(std::uint64_t* guard) {
  __real___cxa_guard_abort(guard);
  spoke::end_fork_delay();
}
}
