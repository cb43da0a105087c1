#include "backends/opencl/context.hpp"

#include <algorithm>

#include "backends/opencl/program.hpp"
#include "backends/opencl/stream.hpp"

namespace spoke::opencl {
namespace {

using backend::memory_kind;

// One source serves all the devices, so that each can use the others' host allocations.
std::unique_ptr<memory> make_memory(native_context& context) {
  const auto all_use = [&](memory_source source) {
    return std::ranges::all_of(context.devices,
                               [&](const device* each) { return each->memory() == source; });
  };
  if (all_use(memory_source::usm)) return make_usm_memory(context);
  return all_use(memory_source::nvidia) ? make_nvidia_memory(context) : make_svm_memory(context);
}

}  // namespace

context::context(std::span<backend::device* const> devices, owned<cl_context> adopted)
    : native_(devices, std::move(adopted)), memory_(make_memory(native_)) {}

void* context::allocate(backend::device* owner, memory_kind kind, std::size_t bytes,
                        std::size_t alignment) {
  const device& place =
      owner != nullptr ? native_.member_for(*owner)
                       : **std::ranges::max_element(native_.devices, {}, [](const device* each) {
                           return each->info().host_allocations;
                         });
  const std::size_t limit = place.info().max_allocation_bytes;
  const std::size_t padding = alignment - std::min(alignment, largest_type_bytes);
  if (bytes > limit || padding > limit - bytes) return nullptr;

  return padded_.align(memory_->allocate(place, kind, bytes + padding), bytes, padding, alignment);
}

void context::release(backend::device* /*owner*/, memory_kind /*kind*/, void* allocation,
                      std::size_t /*bytes*/) noexcept {
  if (!drivers_may_be_gone()) memory_->release(padded_.forget(allocation));
}

std::unique_ptr<backend::kernel> context::load(backend::device& owner,
                                               const compile_request& request,
                                               const compiled_kernel& compiled,
                                               const std::filesystem::path& /*file*/) {
  const device& place = native_.member_for(owner);
  return std::make_unique<kernel>(
      place, *memory_,
      build_program(native_, place, program_source::compiler, compiled.code, request.source_name),
      request, compiled.properties);
}

std::unique_ptr<backend::kernel> context::load_driver_binary(backend::device& owner,
                                                             const compile_request& request,
                                                             const compiled_kernel& kept) try {
  const device& place = native_.member_for(owner);
  return std::make_unique<kernel>(
      place, *memory_,
      build_program(native_, place, program_source::driver_binary, kept.code, request.source_name),
      request, kept.properties);
} catch (const error&) {
  return nullptr;
}

std::unique_ptr<backend::stream> context::create_stream(backend::device& owner) {
  return std::make_unique<stream>(*this, borrow_resources(native_.member_for(owner)));
}

std::unique_ptr<stream_resources> context::borrow_resources(const device& place) {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(idle_, [&](const auto& each) { return &each->place == &place; });
  if (found == idle_.end()) return std::make_unique<stream_resources>(native_, *memory_, place);
  std::unique_ptr<stream_resources> taken = std::move(*found);
  idle_.erase(found);
  return taken;
}

void context::give_back(std::unique_ptr<stream_resources> idle) {
  idle->drop_shared_queues();
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(idle));
}

}  // namespace spoke::opencl
