#include "runtime/device_variables.hpp"

#include <sycl/abi/extensions.hpp>

#include "runtime/errors.hpp"
#include "runtime/kernels/image_registry.hpp"
#include "runtime/lane.hpp"
#include "runtime/queue.hpp"

namespace spoke::runtime {

device_variables::~device_variables() {
  for (const auto& [key, memory] : copies_)
    owner_.release(std::get<0>(key), backend::memory_kind::device, memory, std::get<2>(key));
}

void* device_variables::make_copy(backend::device& device, const void* variable,
                                  std::size_t bytes) {
  void* memory = owner_.allocate(&device, backend::memory_kind::device, bytes, minimum_alignment);
  if (memory == nullptr)
    fail(error_kind::memory_allocation,
         "'{}' has no room for a device_global of {} bytes. Free some memory, or make it smaller.",
         device.info().name, bytes);
  try {
    // A stream of its own, because any queue may use the copy next.
    const auto stream = owner_.create_stream(device);
    stream->wait(stream->copy(memory, variable, bytes));
    for (const error& failure : stream->take_errors()) throw failure;
    return memory;
  } catch (...) {
    owner_.release(&device, backend::memory_kind::device, memory, bytes);
    throw;
  }
}

void* device_variables::address_of(backend::device& device, const void* variable,
                                   std::size_t bytes) {
  std::unique_lock lock(mutex_);
  if (const auto found = copies_.find({&device, variable, bytes}); found != copies_.end())
    return found->second;
  lock.unlock();
  void* const made = make_copy(device, variable, bytes);
  lock.lock();
  void* const kept = copies_.try_emplace({&device, variable, bytes}, made).first->second;
  lock.unlock();
  if (kept != made) owner_.release(&device, backend::memory_kind::device, made, bytes);
  return kept;
}

std::span<void* const> device_variables::addresses_for(backend::device& device,
                                                       const abi::kernel& kernel) {
  const std::shared_ptr<const program> linked = program_of(kernel);
  if (linked->variables.empty()) return {};
  std::vector<void*> addresses;
  addresses.reserve(linked->variables.size());
  for (const abi::specialization_constant& each : linked->variables)
    addresses.push_back(address_of(device, each.id, each.size));
  const std::lock_guard lock(mutex_);
  return *lists_.insert(std::move(addresses)).first;
}

}  // namespace spoke::runtime

void* spoke::abi::address_on_device(object* queue, const variable_part& part) {
  return runtime::at_boundary([&] {
    const std::size_t elements = part.value_bytes / part.element_bytes;
    if (part.first > elements || part.count > elements - part.first)
      fail(error_kind::invalid,
           "a copy of {0} {1} from position {2} on does not fit a device_global of {3} {1}. Check "
           "the count and the offset.",
           part.count, part.element_bytes == 1 ? "bytes" : "elements", part.first, elements);
    const runtime::lane& user = runtime::lane_of(queue);
    void* copy =
        user.owner().variables().address_of(user.device().native, part.variable, part.bytes);
    return static_cast<std::byte*>(copy) + part.first * part.element_bytes;
  });
}
