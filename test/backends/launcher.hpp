// Launches lambdas on the CPU backend, standing in for the compiler.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <thread>

#include "backend/stream.hpp"
#include "backends/cpu/kernel.hpp"

namespace test {

// What an entry is called with.
struct call {
  spoke::cpu_frame& frame;
  std::uint64_t first;
  std::uint64_t last;
  void* local_memory;
  void* workspace;
};

inline constexpr spoke::kernel_properties with_loop{};
inline constexpr spoke::kernel_properties brief{.instructions_per_item = 10};

// Each place that calls this is one kernel, so it must always pass the same properties and kind.
template <typename Body>
spoke::backend::ticket launch(spoke::backend::stream& stream, spoke::backend::launch work,
                              const spoke::kernel_properties& properties, const Body& body,
                              spoke::launch_kind kind = spoke::launch_kind::range) {
  static spoke::cpu::kernel code(
      {{}, {}, "the_kernel", sizeof(Body), alignof(Body), 16, {.kind = kind}, {}}, properties,
      [](const void* closure, spoke::cpu_frame* frame, std::uint64_t first, std::uint64_t last,
         void* local_memory, void* workspace) {
        (*static_cast<const Body*>(closure))(call{*frame, first, last, local_memory, workspace});
      });
  work.code = &code;
  work.closure = std::as_bytes(std::span(&body, 1));
  return stream.run(work);
}

inline spoke::backend::launch items(std::uint64_t count) { return {nullptr, {}, {count, 1, 1}}; }

template <typename Condition>
void sleep_until(Condition holds) {
  while (!holds()) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

// Holds up a stream until it is opened.
class gate {
 public:
  spoke::backend::ticket block(spoke::backend::stream& stream) {
    return launch(stream, items(1), with_loop,
                  [this](call) { sleep_until([&] { return is_open_.load(); }); });
  }
  void open() { is_open_ = true; }

 private:
  std::atomic<bool> is_open_ = false;
};

}  // namespace test
