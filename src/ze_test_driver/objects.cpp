#include "ze_test_driver/objects.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <vector>

namespace spoke::ze_test {
namespace {

constexpr std::uintptr_t first_handle = 0x7e5700000000;
constexpr std::uintptr_t handle_step = 16;

struct registry {
  std::map<std::uintptr_t, std::shared_ptr<object>> objects;
  std::uintptr_t next_handle = first_handle;
  pid_t process = getpid();

  std::mutex claims_mutex;  // taken without the driver's lock, which would hide overlapping calls
  std::vector<const void*> claims;
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

class claim {
 public:
  explicit claim(const void* handle) : handle_(handle) {
    if (handle == nullptr) return;
    const std::scoped_lock lock(the_registry().claims_mutex);
    std::vector<const void*>& claims = the_registry().claims;
    require(std::ranges::count(claims, handle) == 0, ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
            "another thread is in a call on the same handle");
    claims.push_back(handle);
  }
  claim(const claim&) = delete;
  ~claim() {
    if (handle_ == nullptr) return;
    const std::scoped_lock lock(the_registry().claims_mutex);
    std::erase(the_registry().claims, handle_);
  }

 private:
  const void* handle_;
};

// After all the program's static objects and exit handlers.
__attribute__((destructor)) void report_leaks() {
  if (getpid() != the_registry().process) return;
  const std::scoped_lock lock(shared().mutex);
  std::map<std::string_view, std::size_t> counts;
  for (const auto& [handle, each] : the_registry().objects)
    if (each->must_be_destroyed) ++counts[each->kind];
  for (const auto& [kind, count] : counts) report("leak", fmt::format("{} x {}", count, kind));
}

}  // namespace

void report(std::string_view kind, std::string_view text) {
  std::fputs(fmt::format("ze_test_driver: {}: {}\n", kind, text).c_str(), stderr);
}

shared_state& shared() {
  static shared_state& instance = *new shared_state;
  return instance;
}

ze_result_t wait_until(std::uint64_t timeout_ns, const std::function<bool()>& is_ready) {
  constexpr std::uint64_t longest_ns = std::uint64_t{1}
                                       << 60U;  // so that the clock cannot overflow
  shared_state& state = shared();
  const auto is_over = [&] { return state.is_lost || is_ready(); };
  if (timeout_ns != 0)
    state.changed.wait_for(state.mutex, std::chrono::nanoseconds(std::min(timeout_ns, longest_ns)),
                           is_over);
  if (state.is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;
  return is_ready() ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

void add_object(std::shared_ptr<object> added, const char* kind, std::shared_ptr<object> parent) {
  registry& all = the_registry();
  added->kind = kind;
  added->handle = all.next_handle += handle_step;
  if (parent) ++parent->children;
  added->parent = std::move(parent);
  all.objects.emplace(added->handle, added);
}

std::shared_ptr<object> find_object(const void* handle, const char* kind) {
  const registry& all = the_registry();
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  const auto refuse = [&](std::string_view reason) {
    throw violation{ZE_RESULT_ERROR_INVALID_NULL_HANDLE,
                    fmt::format("the {} {:#x} {}", kind, number, reason)};
  };
  const auto found = all.objects.find(number);
  if (found == all.objects.end())
    refuse(number > first_handle && number <= all.next_handle ? "has been destroyed"
                                                              : "is not a handle of this driver");
  if (std::strcmp(found->second->kind, kind) != 0)
    refuse(fmt::format("is the handle of another kind of object: {}", found->second->kind));
  return found->second;
}

void destroy_object(object& which) {
  const auto refuse = [&](std::string_view reason) {
    throw violation{ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
                    fmt::format("the {} {:#x} {}", which.kind, which.handle, reason)};
  };
  if (which.uses != 0 && !shared().is_lost) refuse("is in use by unfinished commands");
  if (which.outlives_children && which.children != 0)
    refuse(fmt::format("still has {} objects that must be destroyed first", which.children));
  which.is_destroyed = true;
  if (which.parent) --which.parent->children;
  the_registry().objects.erase(which.handle);
}

ze_result_t give_bytes(std::string_view bytes, std::size_t* size, void* destination) {
  if (required(size) != 0 && destination != nullptr)
    std::memcpy(destination, bytes.data(), std::min(*size, bytes.size()));
  *size = bytes.size();
  return ZE_RESULT_SUCCESS;
}

void* find_extension(const void* chain, ze_structure_type_t type) {
  const auto* link = static_cast<const ze_base_desc_t*>(chain);
  while (link != nullptr && link->stype != type)
    link = static_cast<const ze_base_desc_t*>(link->pNext);
  return const_cast<ze_base_desc_t*>(link);
}

ze_result_t enter(const char* name, const void* exclusive,
                  const std::function<ze_result_t()>& call) try {
  const claim claimed(exclusive);
  const std::scoped_lock lock(shared().mutex);
  return call();
} catch (const violation& found) {
  report("error", fmt::format("{}: {}", name, found.message));
  return found.result;
} catch (const std::bad_alloc&) {
  return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
} catch (const std::exception& failure) {
  report("error", fmt::format("{}: {}", name, failure.what()));
  return ZE_RESULT_ERROR_UNKNOWN;
}

}  // namespace spoke::ze_test
