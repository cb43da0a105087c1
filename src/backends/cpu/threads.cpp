#include "backends/cpu/threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "support/cpu_entry.hpp"

namespace spoke::cpu {
namespace {

constexpr std::size_t worker_stack_bytes = std::size_t{8} << 20;

// A kernel's frame takes at most half of this; the rest is for what it calls.
constexpr std::size_t kernel_stack_bytes = std::size_t{512} << 10;

// Room for 8,192 CPUs, the most that Linux can be built for.
using cpu_mask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

bool read_process_mask(cpu_mask& mask) {
  return sched_getaffinity(getpid(), sizeof mask, mask.data()) == 0;
}

// It has no destructor, because a static object's destructor may still run kernels.
struct thread_state {
  bool knows_stack = false;
  std::uintptr_t stack_bottom = 0;
  std::uintptr_t stack_top = 0;
  std::byte* memory = nullptr;
  std::size_t memory_bytes = 0;
};

thread_local thread_state this_thread;

void locate_stack(thread_state& thread) {
  thread.knows_stack = true;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* bottom = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &bottom, &bytes);
  pthread_attr_destroy(&attributes);
  thread.stack_bottom = reinterpret_cast<std::uintptr_t>(bottom);
  thread.stack_top = thread.stack_bottom + bytes;
}

void free_memory(void* state) {
  auto& thread = *static_cast<thread_state*>(state);
  std::free(thread.memory);
  thread.memory = nullptr;
  thread.memory_bytes = 0;
}

void free_memory_when_thread_ends(thread_state& thread) {
  static pthread_key_t key;
  static const bool has_key = pthread_key_create(&key, free_memory) == 0;
  if (has_key) pthread_setspecific(key, &thread);
}

}  // namespace

std::vector<std::uint32_t> allowed_cpus() {
  std::vector<std::uint32_t> cpus;
  cpu_mask mask{};
  const bool is_known = read_process_mask(mask);
  const long count =
      is_known ? CPU_COUNT_S(sizeof mask, mask.data()) : sysconf(_SC_NPROCESSORS_ONLN);
  for (std::uint32_t cpu = 0; std::ssize(cpus) < std::max(1L, count); ++cpu)
    if (!is_known || CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  return cpus;
}

std::error_code start_worker_thread(void* (*body)(void*), void* argument) {
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF})
    sigdelset(&blocked, own);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, worker_stack_bytes);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const int result = pthread_create(&thread, &attributes, body, argument);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  return {result, std::generic_category()};
}

void run_only_on(std::span<const std::uint32_t> cpus) {
  cpu_mask mask{};
  for (const std::uint32_t cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  if (!cpus.empty() || read_process_mask(mask)) sched_setaffinity(0, sizeof mask, mask.data());
}

bool stack_has_room_for_kernels() {
  thread_state& thread = this_thread;
  if (!thread.knows_stack) locate_stack(thread);
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here < thread.stack_top && here > thread.stack_bottom + kernel_stack_bytes;
}

std::byte* thread_memory(std::size_t bytes) {
  thread_state& thread = this_thread;
  if (thread.memory != nullptr && bytes <= thread.memory_bytes) return thread.memory;
  free_memory(&thread);
  void* memory = nullptr;
  if (posix_memalign(&memory, cpu_memory_alignment, std::max(bytes, cpu_memory_alignment)) != 0)
    return nullptr;
  thread.memory = static_cast<std::byte*>(memory);
  thread.memory_bytes = bytes;
  free_memory_when_thread_ends(thread);
  return thread.memory;
}

}  // namespace spoke::cpu
