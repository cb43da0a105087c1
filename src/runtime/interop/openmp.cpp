// Turns what OpenMP says of an interop object into a queue.
#include <dlfcn.h>

#include <cstring>

#include <sycl/backend.hpp>

#include "runtime/errors.hpp"
#include "runtime/interop/devices.hpp"
#include "runtime/interop/queues.hpp"
#include "runtime/queue.hpp"

namespace spoke::runtime {
namespace {

// OpenMP's omp_ifr_* values.
sycl::backend backend_for(std::intptr_t runtime_id) {
  switch (runtime_id) {
    case 1:  // CUDA's runtime API has the driver's contexts and streams
    case 2:
      return sycl::backend::cuda;
    case 3:
      return sycl::backend::opencl;
    case 6:
      return sycl::backend::level_zero;
    default:
      fail(error_kind::feature_not_supported,
           "the OpenMP interop object is for foreign runtime {}, and Spoke takes cuda, "
           "cuda_driver, opencl and level_zero. Ask for one of those with prefer_type.",
           runtime_id);
  }
}

template <typename Function>
Function* openmp_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

// LLVM's runtime gives an immediate list. Others may give either, and say so with a property.
bool gives_immediate_list(void* interop) {
  auto* const count = openmp_function<int(void*)>("omp_get_num_interop_properties");
  auto* const name_of = openmp_function<const char*(void*, int)>("omp_get_interop_name");
  auto* const value_of = openmp_function<std::intptr_t(void*, int, int*)>("omp_get_interop_int");
  if (count == nullptr || name_of == nullptr || value_of == nullptr) return true;
  for (int property = 0, end = count(interop); property < end; ++property)
    if (const char* name = name_of(interop, property);
        name != nullptr && std::strcmp(name, "is_imm_cmd_list") == 0) {
      int result = 0;
      return value_of(interop, property, &result) != 0;
    }
  return true;
}

abi::object* adopt(abi::openmp_interop given, user_function on_errors, abi::properties values) {
  if (given.object == nullptr)
    fail(error_kind::invalid,
         "the OpenMP interop object is omp_interop_none. Initialise it with '#pragma omp interop "
         "init(target: object)'; it stays empty if the program was built without offloading, if "
         "OMP_TARGET_OFFLOAD disables that, or if the device is the host.");
  const sycl::backend which = backend_for(given.runtime_id);
  const auto id = static_cast<std::uint32_t>(which);
  const bool is_list =
      which == sycl::backend::level_zero && given.queue != 0 && gives_immediate_list(given.object);

  // With targetsync, LLVM gives the queue alone.
  if (given.queue != 0 && (given.context == 0 || given.device == -1))
    for (const abi::platform* each : platforms_of_backend(id))
      if (const auto home = interop_of(*each).home_of_queue(
              {given.queue,
               is_list ? backend::queue_form::immediate_list : backend::queue_form::queue})) {
        given.context = home->context;
        given.device = static_cast<std::intptr_t>(home->device);
        break;
      }

  // A CUcontext has one device, and says which more surely than OpenMP's runtimes do.
  std::vector<abi::device*> members;
  if (given.context != 0 && (given.device == -1 || which == sycl::backend::cuda))
    members = devices_of_handle(id, given.context);
  else if (given.context != 0)
    members = {&device_with_handle(id, given.device)};
  if (members.empty())
    fail(error_kind::invalid,
         "the OpenMP interop object names no context on a device that Spoke lists for {}. "
         "Initialise it with 'target', and check that ONEAPI_DEVICE_SELECTOR does not hide the "
         "device.",
         backend_name(id));

  const backend::foreign kept{given.context};
  const auto owner = make<context>(abi::list<abi::device*>{members.data(), 1}, user_function(),
                                   abi::properties(), &kept);
  values.present |= std::uint64_t{1} << static_cast<std::uint32_t>(abi::property::in_order);
  if (given.queue != 0)
    return adopt_queue({id, given.queue, false, is_list}, *owner, members.front(),
                       std::move(on_errors), values);
  return queue_over(make<lane>(*owner, *members.front(), std::move(on_errors), values), values);
}

}  // namespace
}  // namespace spoke::runtime

spoke::abi::object* spoke::abi::adopt_openmp_queue(const openmp_interop& given, callback on_errors,
                                                   const properties& values) {
  runtime::user_function handler(on_errors);
  return runtime::at_boundary([&] { return runtime::adopt(given, std::move(handler), values); });
}
