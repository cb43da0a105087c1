// The driver's handles, its one lock, and how it rejects a call.
//
// A handle is a number that is never used twice, so a stale one is always known to be stale.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include <fmt/core.h>
#include <level_zero/ze_ddi.h>

namespace spoke::ze_test {

// What the specification forbids. It is printed, and the call returns its result.
struct violation {
  ze_result_t result;
  std::string message;
};

inline void require(bool condition, ze_result_t result, const char* otherwise) {
  if (!condition) throw violation{result, otherwise};
}

template <typename T>
T& required(T* pointer) {
  require(pointer != nullptr, ZE_RESULT_ERROR_INVALID_NULL_POINTER, "a required pointer is null");
  return *pointer;
}

// Writes "ze_test_driver: <kind>: <text>" to stderr.
void report(std::string_view kind, std::string_view text);

struct object {
  virtual ~object() = default;

  const char* kind = "";
  std::uintptr_t handle = 0;
  std::shared_ptr<object> parent;
  bool must_be_destroyed = true;  // or it is a leak
  bool outlives_children = false;
  bool is_destroyed = false;
  std::size_t children = 0;
  std::size_t uses = 0;  // by commands that are submitted and not finished
};

// Every entry point holds `mutex`.
struct shared_state {
  std::mutex mutex;
  std::condition_variable_any changed;
  bool is_lost = false;
};
shared_state& shared();

// Lets go of the lock while it exists.
struct unlocked {
  unlocked() { shared().mutex.unlock(); }
  unlocked(const unlocked&) = delete;
  ~unlocked() { shared().mutex.lock(); }
};

// The result of a query or a wait: success, not ready, or a lost device.
ze_result_t wait_until(std::uint64_t timeout_ns, const std::function<bool()>& is_ready);

void add_object(std::shared_ptr<object> added, const char* kind, std::shared_ptr<object> parent);
std::shared_ptr<object> find_object(const void* handle, const char* kind);
void destroy_object(object& which);

// `T` has a `name` and a `handle_type`.
template <typename T>
std::shared_ptr<T> add(std::shared_ptr<object> parent) {
  auto added = std::make_shared<T>();
  add_object(added, T::name, std::move(parent));
  return added;
}

template <typename T>
typename T::handle_type handle_of(const T& which) {
  return reinterpret_cast<typename T::handle_type>(which.handle);
}

template <typename T>
std::shared_ptr<T> get(typename T::handle_type handle) {
  return std::static_pointer_cast<T>(find_object(handle, T::name));
}

template <typename T>
ze_result_t destroy(typename T::handle_type handle) {
  destroy_object(*get<T>(handle));
  return ZE_RESULT_SUCCESS;
}

// Answers a call that is made once for the count and again for the elements.
template <typename Element, typename Fill>
ze_result_t give_list(std::size_t size, std::uint32_t* count, Element* elements, const Fill& fill) {
  if (required(count) == 0 || elements == nullptr) {
    *count = size;
    return ZE_RESULT_SUCCESS;
  }
  *count = std::min<std::size_t>(*count, size);
  for (std::uint32_t i = 0; i < *count; ++i) fill(elements[i], i);
  return ZE_RESULT_SUCCESS;
}

ze_result_t give_bytes(std::string_view bytes, std::size_t* size, void* destination);

// Checks a structure's type. Many programs leave it zero, which drivers accept, and so does this.
template <typename Structure>
Structure& typed(Structure* passed, ze_structure_type_t type) {
  require(required(passed).stype == type || passed->stype == 0, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "a structure has the stype of another");
  return *passed;
}

// The same for a result, whose fields it clears.
template <typename Structure>
Structure& cleared(Structure* passed, ze_structure_type_t type) {
  const Structure before = typed(passed, type);
  *passed = {};
  passed->stype = before.stype;
  passed->pNext = before.pNext;
  return *passed;
}

// Null if the chain of extensions does not have it.
void* find_extension(const void* chain, ze_structure_type_t type);

template <std::size_t Size>
struct entry_name {
  constexpr entry_name(const char (&spelling)[Size]) { std::copy_n(spelling, Size, text); }
  char text[Size];
};
template <std::size_t Size>
entry_name(const char (&)[Size]) -> entry_name<Size>;

// `exclusive`, unless it is null, is a handle that no other thread may be using in such a call.
ze_result_t enter(const char* name, const void* exclusive,
                  const std::function<ze_result_t()>& call);

template <entry_name Name, auto Function, bool IsExclusive, typename First, typename... Rest>
ze_result_t entry(First first, Rest... rest) {
  const void* exclusive = nullptr;
  if constexpr (IsExclusive) exclusive = first;
  const auto call = [&] { return Function(first, rest...); };
  return enter(Name.text, exclusive, std::cref(call));
}

}  // namespace spoke::ze_test

// Defines the function through which the loader asks for one of the driver's tables.
#define SPOKE_TABLE(name, type)                                                                \
  extern "C" ze_result_t zeGet##name##ProcAddrTable([[maybe_unused]] ze_api_version_t version, \
                                                    ze_##type##_dditable_t* table)

// Fill a slot of `table`. The second is for calls that one thread at a time may make on a handle.
#define SPOKE_ENTRY(group, slot, function) \
  table->pfn##slot = entry<"ze" #group #slot, function, false>
#define SPOKE_EXCLUSIVE_ENTRY(group, slot, function) \
  table->pfn##slot = entry<"ze" #group #slot, function, true>
