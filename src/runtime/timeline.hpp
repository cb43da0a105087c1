// What events and dependencies point to.
#pragma once

#include <sycl/abi/commands.hpp>

#include "backend/stream.hpp"
#include "runtime/object.hpp"

namespace spoke::runtime {

using backend::ticket;

class command;

// A lane, whose tickets are its stream's, or one command, which ignores them.
class timeline : public abi::object {
 public:
  virtual bool reached(ticket point) = 0;  // may be called with the graph locked
  virtual void wait(ticket point) = 0;
  virtual command* as_command() noexcept { return nullptr; }
};

// Without a source it has always been reached.
struct position {
  position() = default;
  explicit position(timeline* where, ticket at = 0) : source(where), point(at) {}
  explicit position(abi::event event)
      : position(static_cast<timeline*>(event.source), event.ticket) {}

  bool reached() const { return !source || source->reached(point); }
  void wait() const {
    if (source) source->wait(point);
  }

  ref<timeline> source;
  ticket point = 0;
};

}  // namespace spoke::runtime
