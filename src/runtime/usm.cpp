#include "runtime/usm.hpp"

#include <algorithm>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/interop/backends.hpp"
#include "runtime/lane.hpp"

namespace spoke::runtime {
namespace {

backend::memory_kind native_kind(abi::usm_kind kind) {
  if (kind == abi::usm_kind::host) return backend::memory_kind::host;
  return kind == abi::usm_kind::device ? backend::memory_kind::device
                                       : backend::memory_kind::shared;
}

backend::device* native_device(abi::device* device) {
  return device != nullptr ? &device->native : nullptr;
}

// Host memory needs only one of the context's devices to have it.
void require_kind(const context& where, const abi::device* owner, abi::usm_kind kind) {
  if (kind == abi::usm_kind::shared && !owner->info.shared_allocations)
    fail(error_kind::feature_not_supported,
         "'{}' lacks aspect::usm_shared_allocations. Use malloc_device and copies, or a buffer.",
         owner->info.name);
  const auto has_it = [](const abi::device* each) { return each->info.host_allocations; };
  if (kind == abi::usm_kind::host && std::ranges::none_of(where.devices(), has_it))
    fail(error_kind::feature_not_supported,
         "no device of the context of '{}' has aspect::usm_host_allocations. Use malloc_device "
         "and copies, or a buffer.",
         where.devices().front()->info.name);
}

}  // namespace

bool usm_table::is_empty() {
  const std::lock_guard lock(mutex_);
  return allocations_.empty();
}

usm_table::~usm_table() {
  for (const auto& [address, leaked] : allocations_) release(leaked);
}

void* usm_table::allocate(abi::device* device, abi::usm_kind kind, std::size_t bytes,
                          std::size_t alignment) {
  void* memory = owner_.native().allocate(native_device(device), native_kind(kind), bytes,
                                          std::max(alignment, minimum_alignment));
  if (memory == nullptr) return nullptr;
  const std::lock_guard lock(mutex_);
  allocations_.emplace(reinterpret_cast<std::uintptr_t>(memory),
                       allocation{memory, bytes, kind, device});
  return memory;
}

void usm_table::free(void* memory) {
  const allocation freed = remove(memory);
  const std::vector<ref<lane>> users = lane::all_of(&owner_);
  if (std::ranges::any_of(users, [](const ref<lane>& user) { return user->holds_commands(); })) {
    retire(freed);
    return;
  }
  for (const ref<lane>& user : users) user->wait_for_device();
  release(freed);
}

abi::usm_facts usm_table::find(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  std::unique_lock lock(mutex_);
  const auto below = allocations_.lower_bound(address);
  if (below == allocations_.end() || address - below->first >= below->second.bytes) {
    lock.unlock();
    return find_foreign_allocation(owner_, pointer);
  }
  const allocation& found = below->second;
  return {found.kind, found.device != nullptr ? found.device : owner_.devices().front()};
}

void usm_table::locate(std::span<const std::uintptr_t> addresses, std::span<address_range> found) {
  const auto end_of = [](auto entry) { return entry->first + entry->second.bytes; };
  const std::lock_guard lock(mutex_);
  for (std::size_t each = 0; each < addresses.size(); ++each) {
    auto below = allocations_.lower_bound(addresses[each]);
    if (below == allocations_.end() || addresses[each] > end_of(below)) continue;
    found[each] = {below->first, end_of(below)};
    // The start of one allocation may be the end of another.
    ++below;
    if (below != allocations_.end() && end_of(below) == addresses[each])
      found[each].first = below->first;
  }
}

usm_table::allocation usm_table::remove(void* memory) {
  const std::lock_guard lock(mutex_);
  const auto node = allocations_.extract(reinterpret_cast<std::uintptr_t>(memory));
  if (node.empty())
    fail(error_kind::invalid,
         "sycl::free was given {}, which is not the start of a USM allocation of this context. "
         "Free each allocation once, with the context that made it, or with the runtime that did.",
         memory);
  return node.mapped();
}

void usm_table::release(const allocation& unused) noexcept {
  owner_.native().release(native_device(unused.device), native_kind(unused.kind), unused.memory,
                          unused.bytes);
}

void usm_table::retire(const allocation& maybe_in_use) {
  {
    const std::lock_guard lock(mutex_);
    retired_.push_back(maybe_in_use);
    if (std::exchange(releasing_retired_, true)) return;
  }
  run_on_host_thread([owner = ref(&owner_)] { owner->usm().release_retired(); }, at_exit::abandon);
}

void usm_table::release_retired() {
  for (;;) {
    std::vector<allocation> batch;
    {
      const std::lock_guard lock(mutex_);
      batch.swap(retired_);
      releasing_retired_ = !batch.empty();
    }
    if (batch.empty()) return;
    for (const ref<lane>& user : lane::all_of(&owner_)) {
      const long_wait for_queue([&] { return user->is_idle(); });
      user->wait_for_all();
    }
    for (const allocation& unused : batch) release(unused);
  }
}

}  // namespace spoke::runtime

namespace spoke::abi {

void* allocate_usm(object* context, device* owner, usm_kind kind, std::size_t count,
                   std::size_t element_bytes, std::size_t alignment) {
  return runtime::at_boundary([&]() -> void* {
    auto& where = runtime::as<runtime::context>(context);
    if (kind == usm_kind::host) owner = nullptr;
    if (owner != nullptr) where.require(*owner);
    runtime::require_kind(where, owner, kind);
    // Larger sizes overflow when a backend rounds them up.
    const std::uint64_t limit =
        kind == usm_kind::device ? owner->info.max_allocation_bytes : PTRDIFF_MAX / 2;
    if (kind == usm_kind::unknown || count == 0 || count > limit / element_bytes ||
        alignment > limit)
      return nullptr;
    return where.usm().allocate(owner, kind, count * element_bytes, alignment);
  });
}

void free_usm(object* context, void* memory) {
  if (memory == nullptr) return;
  runtime::at_boundary([&] { runtime::as<runtime::context>(context).usm().free(memory); });
}

usm_facts facts_of_pointer(object* context, const void* pointer) {
  return runtime::at_boundary(
      [&] { return runtime::as<runtime::context>(context).usm().find(pointer); });
}

}  // namespace spoke::abi
