#include "ze_test_driver/memory.hpp"

#include <bit>
#include <cstring>
#include <map>

namespace spoke::ze_test {
namespace {

constexpr std::size_t least_alignment = 64;
constexpr std::size_t max_alignment = std::size_t{64} * 1024;

auto& allocations() {
  static auto& instance = *new std::map<const void*, std::shared_ptr<allocation>, std::greater<>>;
  return instance;
}

// Sub-devices draw on their parent's memory.
std::uint64_t& allocated_bytes_of(device& owner) {
  return (owner.whole != nullptr ? *owner.whole : owner).allocated_bytes;
}

ze_result_t create_context(ze_driver_handle_t owner, const ze_context_desc_t* shape,
                           ze_context_handle_t* out) {
  get<driver>(owner);
  typed(shape, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  ze_context_handle_t& made = required(out);
  made = handle_of(*add<context>(nullptr));
  return ZE_RESULT_SUCCESS;
}

ze_result_t create_context_for(ze_driver_handle_t owner, const ze_context_desc_t* shape,
                               std::uint32_t count, ze_device_handle_t* devices,
                               ze_context_handle_t* out) {
  for (std::uint32_t i = 0; i < count; ++i) get<device>((&required(devices))[i]);
  return create_context(owner, shape, out);
}

ze_result_t get_status(ze_context_handle_t handle) {
  get<context>(handle);
  return shared().is_lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
}

template <bool IsResident>
ze_result_t set_residency(ze_context_handle_t scope, ze_device_handle_t user, void* first,
                          std::size_t bytes) {
  const auto found = reachable(first, bytes, *get<context>(scope), *get<device>(user));
  require(found != nullptr, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the memory is not an allocation of the driver's");
  found->is_made_resident = IsResident;
  return ZE_RESULT_SUCCESS;
}

ze_result_t allocate(ze_context_handle_t scope, ze_memory_type_t type, ze_device_handle_t home,
                     const void* extensions, std::size_t bytes, std::size_t alignment, void** out) {
  const auto parent = get<context>(scope);
  const auto owner = home != nullptr || type == ZE_MEMORY_TYPE_DEVICE ? get<device>(home) : nullptr;
  required(out) = nullptr;
  require(bytes != 0, ZE_RESULT_ERROR_UNSUPPORTED_SIZE, "the size is 0");
  require(alignment == 0 || std::has_single_bit(alignment), ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT,
          "the alignment is not a power of two");
  if (alignment > max_alignment) return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
  if (bytes > max_plain_allocation_bytes &&
      find_extension(extensions, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC) == nullptr)
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (owner && bytes > memory_bytes - allocated_bytes_of(*owner))
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  if (posix_memalign(out, std::max(alignment, least_alignment), bytes) != 0)
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;

  const auto added = add<allocation>(parent);
  added->first = static_cast<std::byte*>(*out);
  added->bytes = bytes;
  added->type = type;
  added->owner = owner;
  if (owner) allocated_bytes_of(*owner) += bytes;
  allocations().emplace(*out, added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t allocate_host(ze_context_handle_t scope, const ze_host_mem_alloc_desc_t* on_host,
                          std::size_t bytes, std::size_t alignment, void** out) {
  return allocate(scope, ZE_MEMORY_TYPE_HOST, nullptr,
                  typed(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC).pNext, bytes, alignment,
                  out);
}

ze_result_t allocate_device(ze_context_handle_t scope, const ze_device_mem_alloc_desc_t* on_device,
                            std::size_t bytes, std::size_t alignment, ze_device_handle_t home,
                            void** out) {
  return allocate(scope, ZE_MEMORY_TYPE_DEVICE, home,
                  typed(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC).pNext, bytes, alignment,
                  out);
}

ze_result_t allocate_shared(ze_context_handle_t scope, const ze_device_mem_alloc_desc_t* on_device,
                            const ze_host_mem_alloc_desc_t* on_host, std::size_t bytes,
                            std::size_t alignment, ze_device_handle_t home, void** out) {
  typed(on_host, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  return allocate(scope, ZE_MEMORY_TYPE_SHARED, home,
                  typed(on_device, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC).pNext, bytes, alignment,
                  out);
}

ze_result_t free_memory(ze_context_handle_t scope, void* first) {
  const auto parent = get<context>(scope);
  const auto found = allocation_at(first);
  require(found && found->first == first, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the pointer is not the start of an allocation, or has been freed");
  require_context(*found, *parent);
  destroy_object(*found);
  if (found->owner) allocated_bytes_of(*found->owner) -= found->bytes;
  allocations().erase(first);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_properties(ze_context_handle_t scope, const void* address,
                           ze_memory_allocation_properties_t* out, ze_device_handle_t* home) {
  const auto parent = get<context>(scope);
  cleared(out, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  if (home != nullptr) *home = nullptr;
  const auto found = allocation_at(address);
  if (!found || found->parent != parent) return ZE_RESULT_SUCCESS;
  out->type = found->type;
  out->id = found->handle;
  out->pageSize = 4096;
  if (home != nullptr && found->owner) *home = handle_of(*found->owner);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_range(ze_context_handle_t scope, const void* address, void** first,
                      std::size_t* bytes) {
  const auto parent = get<context>(scope);
  const auto found = allocation_at(address);
  if (!found || found->parent != parent) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  if (first != nullptr) *first = found->first;
  if (bytes != nullptr) *bytes = found->bytes;
  return ZE_RESULT_SUCCESS;
}

}  // namespace

void require_context(const object& which, const object& wanted) {
  const object* top = &which;
  while (top->parent) top = top->parent.get();
  if (top != &wanted)
    throw violation{ZE_RESULT_ERROR_INVALID_ARGUMENT,
                    fmt::format("the {} belongs to another context", which.kind)};
}

std::shared_ptr<allocation> allocation_at(const void* address) {
  const auto below = allocations().lower_bound(address);
  const bool is_inside =
      below != allocations().end() && address < below->second->first + below->second->bytes;
  return is_inside ? below->second : nullptr;
}

std::shared_ptr<allocation> reachable(const void* first, std::size_t bytes, const object& scope,
                                      const device& user) {
  require(first != nullptr, ZE_RESULT_ERROR_INVALID_NULL_POINTER, "a pointer to memory is null");
  auto found = allocation_at(first);
  if (!found) return nullptr;
  // The host can address all but device memory, so to another context that is ordinary memory.
  if (found->type == ZE_MEMORY_TYPE_DEVICE) require_context(*found, scope);
  const std::size_t offset = static_cast<const std::byte*>(first) - found->first;
  require(bytes <= found->bytes - offset, ZE_RESULT_ERROR_INVALID_SIZE,
          "the size runs past the end of the allocation");
  require(!found->owner || found->parent.get() != &scope || user.can_access(*found->owner),
          ZE_RESULT_ERROR_INVALID_ARGUMENT, "the memory belongs to a device that is not a peer");
  return found;
}

SPOKE_TABLE(Context, context) {
  SPOKE_ENTRY(Context, Create, create_context);
  SPOKE_ENTRY(Context, CreateEx, create_context_for);
  SPOKE_ENTRY(Context, Destroy, destroy<context>);
  SPOKE_ENTRY(Context, GetStatus, get_status);
  SPOKE_ENTRY(Context, MakeMemoryResident, set_residency<true>);
  SPOKE_ENTRY(Context, EvictMemory, set_residency<false>);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(Mem, mem) {
  SPOKE_ENTRY(Mem, AllocShared, allocate_shared);
  SPOKE_ENTRY(Mem, AllocDevice, allocate_device);
  SPOKE_ENTRY(Mem, AllocHost, allocate_host);
  SPOKE_ENTRY(Mem, Free, free_memory);
  SPOKE_ENTRY(Mem, GetAllocProperties, get_properties);
  SPOKE_ENTRY(Mem, GetAddressRange, get_range);
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
