#include "backends/cuda/context.hpp"

#include <limits>
#include <mutex>

#include "backends/cuda/kernel.hpp"
#include "backends/cuda/own_allocations.hpp"
#include "backends/cuda/stream.hpp"

namespace spoke::cuda {
namespace {

using backend::memory_kind;

constexpr std::size_t driver_alignment = 256;

// The end of one allocation must not be the start of the next, or a pointer to it could belong to
// either, and kernels would have to assume that they alias. The driver maps 2 MiB at a time, so a
// byte would waste much of that after a size that packs evenly into a few of those.
std::size_t gap_after(std::size_t bytes) {
  constexpr std::size_t granule = std::size_t{2} << 20U;
  return bytes % (granule / 8) == 0 && bytes < 16 * granule ? 0 : 1;
}

status allocate_natively(void** memory, memory_kind kind, std::size_t bytes) {
  if (kind == memory_kind::host)
    return driver.allocate_host(memory, bytes, host_memory_portable_and_mapped);
  if (kind == memory_kind::shared)
    return driver.allocate_managed(memory, bytes, managed_memory_attach_global);
  return driver.allocate_device(memory, bytes);
}

// The driver's PTX compiler shuts down at exit before every static object that is older than its
// first use, and then hangs. Using it before a queue exists lets such objects launch new kernels.
// The text is invalid so that it is quick, and never comes from the driver's cache.
void start_compiler(context_handle owner) {
  const context_scope scope(owner);
  module_handle loaded = nullptr;
  if (driver.load_module(&loaded, ".version 7.0\n.target sm_70\n.address_size 64\n?\n", 0, nullptr,
                         nullptr) == status::success)
    driver.unload_module(loaded);
}

}  // namespace

context::context(std::span<backend::device* const> devices, context_handle adopted)
    : is_adopted_(adopted != nullptr) {
  for (backend::device* each : devices)
    devices_.emplace_back(static_cast<device&>(*each), adopted, results_);
}

device_resources& context::resources_for(const backend::device* owner) {
  for (device_resources& each : devices_)
    if (owner == nullptr || &each.owner == owner) return each;
  fail(error_kind::invalid, "{} is not one of the context's devices", owner->info().name);
}

void* context::allocate(backend::device* owner, memory_kind kind, std::size_t bytes,
                        std::size_t alignment) {
  const device_resources& place = resources_for(owner);
  const bool gets_page = kind == memory_kind::shared && results_.wants(bytes);
  if (gets_page) {
    bytes = result_pages::page_bytes;
    alignment = std::max(alignment, bytes);
  }
  // The driver grants managed memory of almost any size, and fails only when it is used.
  const std::size_t limit = kind == memory_kind::host ? std::numeric_limits<std::ptrdiff_t>::max()
                                                      : place.owner.info().max_allocation_bytes;
  const std::size_t padding = alignment > driver_alignment ? alignment - driver_alignment : 0;
  if (bytes > limit || padding > limit - bytes) return nullptr;

  if (kind == memory_kind::device && padding == 0)
    if (void* const reused = freed_.take(place.context(), bytes)) return reused;

  const context_scope scope(place.context());
  void* memory = nullptr;
  const std::size_t gap = gets_page ? 0 : gap_after(bytes);
  const std::size_t space = bytes + padding + gap;
  status result = allocate_natively(&memory, kind, space);
  if (result == status::out_of_memory && freed_.drain())
    result = allocate_natively(&memory, kind, space);
  if (result == status::out_of_memory || result == status::invalid_value) return nullptr;
  check(result, "allocate memory for the GPU");

  void* const aligned = padded_.align(memory, bytes, padding, alignment);
  if (gets_page) results_.add(aligned);
  note_own_allocation(memory, bytes + padding, gap);
  return aligned;
}

void context::release(backend::device* owner, memory_kind kind, void* memory,
                      std::size_t bytes) noexcept {
  const context_handle place = resources_for(owner).context();
  const context_scope scope(place);
  results_.remove(memory);
  memory = padded_.forget(memory);
  // As the driver's own free does, it waits for work that other libraries have started.
  if (kind == memory_kind::device && !is_adopted_ && bytes <= block_pool::max_block_bytes &&
      driver.wait_for_context() == status::success)
    return freed_.keep(place, memory, bytes);
  forget_own_allocation(memory);
  (kind == memory_kind::host ? driver.free_host : driver.free_device)(memory);
}

std::unique_ptr<backend::kernel> context::load(backend::device& owner,
                                               const compile_request& request,
                                               const compiled_kernel& compiled,
                                               const std::filesystem::path& /*file*/) {
  const device_resources& place = resources_for(&owner);
  auto loaded =
      std::make_unique<kernel>(place.owner, place.context(), compiled.code, request.source_name,
                               compiled.properties.reserved_local_bytes);
  loaded->variant = request.variant;
  loaded->may_fail = compiled.properties.may_fail != 0;
  loaded->has_global_atomics = compiled.properties.has_global_atomics != 0;
  return loaded;
}

std::unique_ptr<backend::stream> context::create_stream(backend::device& owner) {
  static std::once_flag has_compiler;
  std::call_once(has_compiler, start_compiler, resources_for(&owner).context());
  return std::make_unique<stream>(resources_for(&owner));
}

}  // namespace spoke::cuda
