// No driver works in the child of the process that started it, and most hang there. The child gets
// these stand-ins, and never touches or destroys what they replace.
#pragma once

#include <memory>

#include "backend/context.hpp"
#include "runtime/discovery.hpp"

namespace spoke::runtime {

[[noreturn]] void refuse_in_child(const abi::platform& owner);

inline void require_driver(const abi::platform& owner) {
  if (owner.is_lost_to_fork) [[unlikely]]
    refuse_in_child(owner);
}

// They refuse all work, have none to wait for, and release nothing.
std::unique_ptr<backend::context> context_for_child(const abi::platform& owner);
std::unique_ptr<backend::stream> stream_for_child(const abi::platform& owner);

}  // namespace spoke::runtime
