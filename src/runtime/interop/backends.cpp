#include "runtime/interop/backends.hpp"

#include <iterator>

#include <sycl/backend.hpp>

#include "runtime/forked_child.hpp"

namespace spoke::runtime {
namespace {

template <typename Interop, typename Object>
Interop& require_interop(Object& object, const abi::platform& owner) {
  require_driver(owner);
  if (auto* found = dynamic_cast<Interop*>(&object)) return *found;
  fail(error_kind::feature_not_supported, "the {} backend has no native handles.",
       backend_name(owner.backend_id));
}

}  // namespace

const char* backend_name(std::uint32_t backend) {
  using sycl::detail::backend_names;
  return backend < std::size(backend_names) ? backend_names[backend] : "unknown";
}

void require_backend(std::uint32_t backend, const abi::platform& owner, std::string_view what) {
  if (owner.backend_id != backend)
    fail(error_kind::backend_mismatch,
         "{} belongs to the {} backend, but was used with handles of {}. Check get_backend first.",
         what, backend_name(owner.backend_id), backend_name(backend));
  require_driver(owner);
}

backend::platform_interop& interop_of(const abi::platform& owner) {
  return require_interop<backend::platform_interop>(*owner.native, owner);
}

backend::context_interop& interop_of(const context& owner) {
  return require_interop<backend::context_interop>(owner.native(), platform_of(owner));
}

context& target_context(std::uint32_t backend, abi::object* passed) {
  auto& owner = as<context>(passed);
  require_backend(backend, platform_of(owner), "the context");
  return owner;
}

abi::usm_facts find_foreign_allocation(const context& owner, const void* pointer) {
  auto* const driver = dynamic_cast<backend::context_interop*>(&owner.native());
  const auto found =
      driver != nullptr && pointer != nullptr ? driver->find_allocation(pointer) : std::nullopt;
  if (!found) return {abi::usm_kind::unknown, nullptr};
  static_assert(static_cast<int>(backend::memory_kind::shared) ==
                static_cast<int>(abi::usm_kind::shared));
  abi::usm_facts facts{static_cast<abi::usm_kind>(found->kind), owner.devices().front()};
  for (abi::device* each : owner.devices())
    if (&each->native == found->owner) facts.owner = each;
  return facts;
}

abi::natives as_result(std::vector<backend::handle> handles) {
  // Static objects may ask after the thread's own are gone, so it has no destructor.
  constexpr std::size_t usual_count = 16;
  thread_local backend::handle usual[usual_count];
  thread_local backend::handle* larger = nullptr;
  delete[] std::exchange(larger, nullptr);
  if (handles.size() > usual_count) larger = new backend::handle[handles.size()];
  backend::handle* const first = larger != nullptr ? larger : usual;
  std::copy(handles.begin(), handles.end(), first);
  return {first, handles.size()};
}

abi::natives hand_out(const abi::platform& owner, backend::handle_kind kind,
                      std::vector<backend::handle> handles) {
  for (const backend::handle each : handles)
    if (each != 0) interop_of(owner).hand_out(kind, each);
  return as_result(std::move(handles));
}

std::vector<backend::handle> spread(backend::queue_handle queue) {
  if (queue.form == backend::queue_form::immediate_list) return {0, queue.value};
  return {queue.value, 0};
}

}  // namespace spoke::runtime
