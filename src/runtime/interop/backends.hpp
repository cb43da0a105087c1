// Reaching the interop side of a backend's objects.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <sycl/abi/interop.hpp>

#include "backend/interop.hpp"
#include "runtime/adopted_handles.hpp"
#include "runtime/context.hpp"

namespace spoke::runtime {

const char* backend_name(std::uint32_t backend);

// Throws `backend_mismatch` unless the platform is of that backend. `what` is as "the queue".
void require_backend(std::uint32_t backend, const abi::platform& owner, std::string_view what);

inline abi::platform& platform_of(const context& owner) { return owner.devices().front()->owner; }

// Both throw if the backend has no handles.
backend::platform_interop& interop_of(const abi::platform& owner);
backend::context_interop& interop_of(const context& owner);

// The context that a make_* function was given, which must be of its backend.
context& target_context(std::uint32_t backend, abi::object* passed);

inline backend::foreign to_backend(const abi::foreign& passed) {
  has_adopted_handles.store(true, std::memory_order_relaxed);
  return {passed.value, passed.is_owned};
}

// What the driver says of memory that another runtime allocated in the context.
abi::usm_facts find_foreign_allocation(const context& owner, const void* pointer);

// For a function of the ABI to return.
abi::natives as_result(std::vector<backend::handle> handles);

// The same, with a reference for the user to each, where the backend counts them.
abi::natives hand_out(const abi::platform& owner, backend::handle_kind kind,
                      std::vector<backend::handle> handles);

// As `natives_of_queue` gives it.
std::vector<backend::handle> spread(backend::queue_handle queue);

}  // namespace spoke::runtime
