// Shared ownership of the runtime's objects, and the means to hand it the user's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <sycl/abi/object.hpp>

namespace sycl::detail {

namespace abi = ::spoke::abi;

class handle {
 public:
  handle() = default;
  explicit handle(abi::object* owned) noexcept : object_(owned) {}
  handle(const handle& other) noexcept : object_(other.object_) {
    if (object_ != nullptr) abi::retain(object_);
  }
  handle(handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  handle& operator=(handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~handle() {
    if (object_ != nullptr) abi::release(object_);
  }

  static handle share(abi::object* borrowed) noexcept {
    if (borrowed != nullptr) abi::retain(borrowed);
    return handle(borrowed);
  }

  abi::object* get() const noexcept { return object_; }

 private:
  abi::object* object_ = nullptr;
};

// The friend through which SYCL's classes reach each other's state.
struct internals {
  template <typename T, typename... Args>
  static T make(Args&&... args) {
    return T(std::forward<Args>(args)...);
  }

  template <typename T>
  static auto state(const T& object) noexcept {
    return object.state();
  }
};

template <typename T>
struct hash_by_state {
  std::size_t operator()(const T& object) const noexcept {
    return reinterpret_cast<std::uintptr_t>(internals::state(object));
  }
};

template <typename Function>
void call_function(void* function, const void* argument) {
  (*static_cast<Function*>(function))(argument);
}

template <typename Function>
void destroy_function(void* function) noexcept {
  delete static_cast<Function*>(function);
}

// `function` takes the `const void*` that the runtime passes.
template <typename Function>
abi::callback make_callback(Function function) {
  return {new Function(std::move(function)), call_function<Function>, destroy_function<Function>};
}

// Keeps `owner` until the runtime is done with what it owns.
template <typename Owner>
abi::callback keep_alive(Owner owner) {
  return make_callback([kept = std::move(owner)](const void*) {});
}

}  // namespace sycl::detail
