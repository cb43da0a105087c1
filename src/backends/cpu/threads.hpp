// What a thread needs in order to run kernels, be it a worker or one of the program's own.
#pragma once

#include <xmmintrin.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <system_error>
#include <vector>

namespace spoke::cpu {

// The CPUs that the process may run on.
std::vector<std::uint32_t> allowed_cpus();

// A detached thread with a large stack, which takes none of the program's signals.
std::error_code start_worker_thread(void* (*body)(void*), void* argument);

// Moves the calling thread to these CPUs, or for none, to all of the process's.
void run_only_on(std::span<const std::uint32_t> cpus);

// False on a small or nearly full stack, and on one that the program made itself.
bool stack_has_room_for_kernels();

// The calling thread's own memory, aligned for a kernel. Valid until its next call; null if memory
// is short.
std::byte* thread_memory(std::size_t bytes);

// While it lives, the thread rounds to nearest, keeps subnormals and traps nothing. Afterwards the
// program has its own modes and exception flags again.
class default_float_modes {
 public:
  default_float_modes() {
    if ((saved_ & ~exception_flags) != default_modes) _mm_setcsr(default_modes);
  }
  default_float_modes(const default_float_modes&) = delete;
  default_float_modes& operator=(const default_float_modes&) = delete;
  ~default_float_modes() {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned default_modes = _MM_MASK_MASK;
  static constexpr unsigned exception_flags = _MM_EXCEPT_MASK;

  unsigned saved_ = _mm_getcsr();
};

}  // namespace spoke::cpu
