// The commands that may not have finished, and what they keep alive. The GIL guards it all.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <sycl/queue.hpp>

namespace spoke::python {

// An object that a command needs, and the memory that the command reaches through it.
struct use {
  nanobind::object owner;
  std::uintptr_t first = 0;
  std::size_t bytes = 0;
};

void keep_until_done(const sycl::queue& queue, const sycl::event& event, std::vector<use> uses);

// Now and then lets go of finished commands, and waits if the queue has very many unfinished ones.
void make_room_in(const sycl::queue& queue);

void release_finished();
void wait_for_users(std::uintptr_t first, std::size_t bytes);
void wait_for_all();

// sycl::free waits for the whole context, which a destructor should not.
void free_when_idle(void* memory, std::size_t bytes, const sycl::context& context) noexcept;
std::size_t bytes_awaiting_free();

// For a child of fork, where the parent's commands never finish.
void forget_all();

}  // namespace spoke::python
