#include "backends/opencl/native_context.hpp"

#include <algorithm>
#include <array>

namespace spoke::opencl {
namespace {

std::vector<device*> as_opencl(std::span<backend::device* const> members) {
  std::vector<device*> devices;
  for (backend::device* each : members) devices.push_back(static_cast<device*>(each));
  return devices;
}

}  // namespace

native_context::native_context(std::span<backend::device* const> members)
    : devices(as_opencl(members)), driver(devices.front()->driver()), cl(driver.cl) {
  std::vector<cl_device_id> ids;
  ids.reserve(devices.size());
  for (const device* each : devices) ids.push_back(each->id());
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(driver.id), 0};
  handle_ =
      create("start using " + devices.front()->info().name, cl.clReleaseContext, cl.clCreateContext,
             properties.data(), static_cast<cl_uint>(ids.size()), ids.data(), nullptr, nullptr);
  watch_context(*this);
}

const device& native_context::member_for(const backend::device& wanted) const {
  const auto* level = static_cast<const device*>(&wanted);
  while (level->parent() != nullptr && std::ranges::count(devices, level) == 0)
    level = level->parent();
  return *level;
}

cl_command_queue native_context::add_queue(const device& owner, bool profiles) {
  const std::array<cl_queue_properties, 3> properties = {CL_QUEUE_PROPERTIES,
                                                         CL_QUEUE_PROFILING_ENABLE, 0};
  owned<cl_command_queue> queue =
      create("create a queue on " + owner.info().name, cl.clReleaseCommandQueue,
             cl.clCreateCommandQueueWithProperties, handle(), owner.id(),
             profiles ? properties.data() : nullptr);
  const std::scoped_lock lock(mutex_);
  return queues_.emplace_back(std::move(queue)).get();
}

void native_context::wait_for_all_queues() {
  for (std::size_t next = 0;; ++next) {
    std::unique_lock lock(mutex_);
    if (next == queues_.size()) return;
    cl_command_queue queue = queues_[next].get();
    lock.unlock();
    cl.clFinish(queue);  // its stream reports a failure
  }
}

}  // namespace spoke::opencl
