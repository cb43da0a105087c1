#include "backends/level_zero/context.hpp"

#include <algorithm>

#include "backends/level_zero/kernel.hpp"
#include "backends/level_zero/native_objects.hpp"
#include "backends/level_zero/stream.hpp"

namespace spoke::level_zero {
namespace {

using backend::memory_kind;

// Intel's driver may ignore a larger alignment.
constexpr std::size_t max_native_alignment = std::size_t{64} * 1024;

}  // namespace

stream_resources::stream_resources(context& source, device& target, channel way)
    : owner(source), place(target), commands(std::move(way)), memory(target.info()) {}

stream_resources::~stream_resources() {
  for (void* each : memory.allocations()) ze.MemFree(owner.handle(), each);
}

context::context(std::span<backend::device* const> devices, held_context handle)
    : handle_(std::move(handle)),
      spans_memories_(devices.size() > 1 || devices.front()->partitions().max_sub_devices != 0),
      events_(handle_.get()) {
  for (backend::device* each : devices) devices_.push_back(&as_device(*each));
}

void* context::allocate(backend::device* owner, memory_kind kind, std::size_t bytes,
                        std::size_t alignment) {
  device* place = owner != nullptr ? &as_device(*owner) : nullptr;
  const std::size_t limit =
      (place != nullptr ? place : devices_.front())->info().max_allocation_bytes;
  const std::size_t padding = alignment - std::min(alignment, max_native_alignment);
  if (bytes > limit || padding > limit - bytes) return nullptr;

  void* const first = allocate_natively(place, kind, bytes + padding, alignment - padding);
  return padded_.align(first, bytes, padding, alignment);
}

void* context::allocate_natively(device* owner, memory_kind kind, std::size_t bytes,
                                 std::size_t alignment) {
  auto on_host = tagged<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  auto on_device = tagged<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  auto relaxed = tagged<ze_relaxed_allocation_limits_exp_desc_t>(
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
  relaxed.flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
  if (bytes > (owner != nullptr ? owner : devices_.front())->facts().plain_allocation_bytes)
    (kind == memory_kind::host ? on_host.pNext : on_device.pNext) = &relaxed;

  void* first = nullptr;
  const ze_result_t result =
      kind == memory_kind::host ? ze.MemAllocHost(handle(), &on_host, bytes, alignment, &first)
      : kind == memory_kind::device
          ? ze.MemAllocDevice(handle(), &on_device, bytes, alignment, owner->handle(), &first)
          : ze.MemAllocShared(handle(), &on_device, &on_host, bytes, alignment, owner->handle(),
                              &first);
  if (lacks_room(result)) return nullptr;
  check(result, "allocate memory");

  // Indirect access covers a device's own memory, and peer access may be enabled at any time.
  if (kind == memory_kind::device)
    for (const device* other : devices_)
      if (other != owner && other->support_for_peer(*owner).access)
        ze.ContextMakeMemoryResident(handle(), other->handle(), first, bytes);
  return first;
}

void context::release(backend::device*, memory_kind, void* allocation, std::size_t) noexcept {
  ze.MemFree(handle(), padded_.forget(allocation));
}

std::unique_ptr<backend::kernel> context::load(backend::device& owner,
                                               const compile_request& request,
                                               const compiled_kernel& compiled,
                                               const std::filesystem::path& /*file*/) {
  const device& place = as_device(owner);
  return std::make_unique<kernel>(
      place,
      build_module(handle(), place, ZE_MODULE_FORMAT_IL_SPIRV, compiled.code, request.source_name),
      request, compiled.properties);
}

std::unique_ptr<backend::kernel> context::load_driver_binary(backend::device& owner,
                                                             const compile_request& request,
                                                             const compiled_kernel& kept) try {
  const device& place = as_device(owner);
  return std::make_unique<kernel>(
      place, build_module(handle(), place, ZE_MODULE_FORMAT_NATIVE, kept.code, request.source_name),
      request, kept.properties);
} catch (const error&) {
  return nullptr;
}

std::unique_ptr<backend::stream> context::create_stream(backend::device& owner) {
  device& place = as_device(owner);
  std::unique_ptr<stream_resources> resources;
  {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(idle_, [&](const auto& each) { return &each->place == &place; });
    if (found != idle_.end()) {
      resources = std::move(*found);
      idle_.erase(found);
    }
  }
  if (!resources)
    resources = std::make_unique<stream_resources>(*this, place, channel(handle(), place));
  return std::make_unique<stream>(std::move(resources));
}

void context::give_back(std::unique_ptr<stream_resources> idle) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(idle));
}

device* context::find_device(ze_device_handle_t wanted) const {
  for (device* each : devices_)
    if (each->handle() == wanted) return each;
  for (device* each : devices_)
    if (device* found = each->find(wanted)) return found;
  return nullptr;
}

device& context::carrier_for(const void* memory, device& user) {
  if (!spans_memories_) return user;
  const std::optional<backend::foreign_allocation> found = find_allocation(memory);
  if (!found || found->owner == nullptr) return user;
  device& owner = as_device(*found->owner);
  const bool is_reached =
      found->kind == memory_kind::shared && user.facts().reaches_all_shared_memory;
  return is_reached || user.reaches(owner) ? user : owner;
}

std::optional<backend::foreign_allocation> context::find_allocation(const void* pointer) {
  auto found =
      tagged<ze_memory_allocation_properties_t>(ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  ze_device_handle_t home = nullptr;
  if (pointer == nullptr ||
      ze.MemGetAllocProperties(handle(), pointer, &found, &home) != ZE_RESULT_SUCCESS ||
      found.type == ZE_MEMORY_TYPE_UNKNOWN)
    return std::nullopt;
  if (found.type == ZE_MEMORY_TYPE_HOST) return {{memory_kind::host, nullptr}};
  // Shared memory need not have a device.
  device* owner = home != nullptr ? find_device(home) : devices_.front();
  if (owner == nullptr) return std::nullopt;
  return {{found.type == ZE_MEMORY_TYPE_DEVICE ? memory_kind::device : memory_kind::shared, owner}};
}

backend::adopted_stream context::adopt_stream(backend::foreign queue, backend::queue_form form,
                                              backend::device* owner) {
  if (queue.value == 0) fail(error_kind::invalid, "make_queue was given a null handle.");
  device& place = owner != nullptr ? as_device(*owner) : *devices_.front();
  if (const auto home = home_of_list({queue.value, form});
      home && (home->context != to_number(handle()) || home->device != place.native_handle()))
    fail(error_kind::invalid,
         "make_queue was given a command list of another context or device. Pass those that the "
         "list was created with.");
  backend::adopted_stream made;
  made.adopted = std::make_unique<stream>(
      std::make_unique<stream_resources>(*this, place, channel(handle(), place, queue, form)));
  made.owner = &place;
  made.in_order = false;  // the driver does not say, so the user's properties decide
  made.is_borrowed = !queue.is_owned;
  return made;
}

std::unique_ptr<backend::native_event> context::adopt_event(backend::foreign event) {
  return make_native_event(event);
}

std::unique_ptr<backend::native_memory> context::adopt_memory(backend::foreign memory) {
  void* const first = reinterpret_cast<void*>(memory.value);
  const std::optional<backend::foreign_allocation> found = find_allocation(first);
  if (!found)
    fail(error_kind::invalid,
         "make_buffer was given {}, which is not Level Zero memory of this context and its "
         "devices. Pass what zeMemAllocDevice, zeMemAllocShared or zeMemAllocHost gave.",
         first);
  void* base = nullptr;
  std::size_t bytes = 0;
  check(ze.MemGetAddressRange(handle(), first, &base, &bytes), "ask the size of an allocation");
  if (memory.is_owned && base != first)
    fail(error_kind::invalid,
         "make_buffer cannot own part of an allocation. Pass its start, or ownership::keep.");
  return make_native_memory({first, {memory.is_owned ? handle() : nullptr}},
                            bytes - (memory.value - to_number(base)),
                            static_cast<device*>(found->owner));
}

std::unique_ptr<backend::native_program> context::adopt_program(backend::foreign program) {
  return make_native_program(program);
}

std::unique_ptr<backend::native_kernel> context::adopt_kernel(backend::foreign kernel) {
  return std::make_unique<native_kernel>(kernel);
}

std::unique_ptr<backend::native_kernel> context::create_kernel(backend::native_program& program,
                                                               const std::string& name) {
  return std::make_unique<native_kernel>(program, name);
}

}  // namespace spoke::level_zero
