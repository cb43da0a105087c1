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

native_context::native_context(std::span<backend::device* const> members, owned<cl_context> adopted)
    : devices(as_opencl(members)),
      driver(devices.front()->driver()),
      cl(driver.cl),
      handle_(adopted ? std::move(adopted) : create_handle()) {
  watch_context(*this);
}

owned<cl_context> native_context::create_handle() const {
  std::vector<cl_device_id> ids;
  ids.reserve(devices.size());
  for (const device* each : devices) ids.push_back(each->id());
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(driver.id), 0};
  return create("start using " + devices.front()->info().name, cl.clReleaseContext,
                cl.clCreateContext, properties.data(), static_cast<cl_uint>(ids.size()), ids.data(),
                nullptr, nullptr);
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
  return add_queue(create("create a queue on " + owner.info().name, cl.clReleaseCommandQueue,
                          cl.clCreateCommandQueueWithProperties, handle(), owner.id(),
                          profiles ? properties.data() : nullptr));
}

cl_command_queue native_context::add_queue(owned<cl_command_queue> adopted) {
  const std::scoped_lock lock(mutex_);
  return queues_.emplace_back(std::move(adopted)).get();
}

void native_context::drop_queue(cl_command_queue idle) {
  const std::scoped_lock lock(mutex_);
  // Two streams may have adopted one queue.
  const auto found = std::ranges::find(queues_, idle, [](const auto& each) { return each.get(); });
  if (found != queues_.end()) queues_.erase(found);
}

cl_int native_context::wait_for_all_queues() {
  std::unique_lock lock(mutex_);
  const std::vector queues = queues_;
  lock.unlock();
  cl_int failure = CL_SUCCESS;
  for (const auto& each : queues)
    if (const cl_int result = cl.clFinish(each.get()); result != CL_SUCCESS) failure = result;
  return failure;
}

}  // namespace spoke::opencl
