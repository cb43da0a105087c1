// Counted references to the runtime's objects, and ownership of the user's function objects.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <sycl/abi/object.hpp>

struct spoke::abi::object {
  object() = default;
  object(const object&) = delete;
  object& operator=(const object&) = delete;
  virtual ~object() = default;

  std::atomic<std::size_t> references{1};
  object* next_to_destroy = nullptr;
};

namespace spoke::runtime {

void destroy(abi::object* unreferenced) noexcept;

// For an object that a list names without holding it.
inline bool retain_if_alive(abi::object& object) {
  std::size_t count = object.references.load(std::memory_order_relaxed);
  while (count != 0)
    if (object.references.compare_exchange_weak(count, count + 1)) return true;
  return false;
}

// While one exists, the objects that its thread lets go of are destroyed only when it ends.
// Destructors wait, take locks and run the user's code, so they must not run under a lock.
class destruction_delay {
 public:
  destruction_delay() noexcept;
  destruction_delay(const destruction_delay&) = delete;
  ~destruction_delay();

 private:
  friend void destroy(abi::object*) noexcept;

  destruction_delay* outer_;
  abi::object* first_ = nullptr;
};

template <typename T>
class ref {
 public:
  ref() = default;
  explicit ref(T* shared) noexcept : object_(shared) {
    if (object_ != nullptr) object_->references.fetch_add(1, std::memory_order_relaxed);
  }
  ref(const ref& other) noexcept : ref(other.object_) {}
  ref(ref&& other) noexcept : object_(other.detach()) {}
  ref& operator=(ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~ref() {
    if (object_ != nullptr && object_->references.fetch_sub(1, std::memory_order_acq_rel) == 1)
      destroy(object_);
  }

  static ref adopt(T* owned) noexcept {
    ref result;
    result.object_ = owned;
    return result;
  }

  T* detach() noexcept { return std::exchange(object_, nullptr); }
  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Args>
ref<T> make(Args&&... args) {
  return ref<T>::adopt(new T(std::forward<Args>(args)...));
}

// The object behind a handle whose type the headers know.
template <typename T>
T& as(abi::object* handle) noexcept {
  return *static_cast<T*>(handle);
}

class object_with_properties : public abi::object {
 public:
  explicit object_with_properties(const abi::properties& values)
      : properties_(values), bound_context_(values.context) {}

  const abi::properties& properties() const noexcept { return properties_; }

 private:
  abi::properties properties_;
  ref<abi::object> bound_context_;
};

class user_function {
 public:
  user_function() = default;
  explicit user_function(abi::callback owned) noexcept : callback_(owned) {}
  user_function(user_function&& other) noexcept : callback_(std::exchange(other.callback_, {})) {}
  user_function& operator=(user_function other) noexcept {
    std::swap(callback_, other.callback_);
    return *this;
  }
  ~user_function() {
    if (callback_.destroy != nullptr) callback_.destroy(callback_.function);
  }

  explicit operator bool() const noexcept { return callback_.call != nullptr; }
  std::uintptr_t code() const noexcept {
    return reinterpret_cast<std::uintptr_t>(callback_.destroy);
  }
  void operator()(const void* argument) const { callback_.call(callback_.function, argument); }

 private:
  abi::callback callback_;
};

}  // namespace spoke::runtime
