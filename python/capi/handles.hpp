// Between the C API's handles and the objects that they point to.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <dpctl_sycl_interface.h>
#include <syclinterface/dpctl_sycl_type_casters.hpp>

#include "errors.hpp"
#include "support/error.hpp"

namespace spoke::capi {

using dpctl::syclinterface::handle_type;
using dpctl::syclinterface::unwrap;
using dpctl::syclinterface::wrap;

template <typename Handle>
using object_type = std::remove_pointer_t<decltype(dpctl::syclinterface::object_for(Handle()))>;

template <typename T>
T* not_null(T* argument, const char* name) {
  if (argument == nullptr)
    fail(error_kind::invalid, "`{}` is null. Check the call that should have made it.", name);
  return argument;
}

// The object of a handle that is a parameter. An error names the parameter.
#define SPOKE_OBJECT(handle) \
  (*unwrap<object_type<std::decay_t<decltype(handle)>>>(not_null(handle, #handle)))

template <typename T>
std::span<T> array_of(T* first, std::size_t count, const char* name) {
  return {count == 0 ? first : not_null(first, name), count};
}

template <typename Object>
handle_type<Object> give(Object object) {
  return wrap(new Object(std::move(object)));
}

template <typename Handle>
void destroy(Handle handle) noexcept {
  delete unwrap<object_type<Handle>>(handle);
}

template <typename Handle>
void clear_list(std::vector<Handle>& list) noexcept {
  for (const Handle each : list) destroy(each);
  list.clear();
}

template <typename Object>
auto give_list(const std::vector<Object>& objects) {
  auto list = std::make_unique<std::vector<handle_type<Object>>>();
  list->reserve(objects.size());
  try {
    for (const Object& each : objects) list->push_back(give(each));
  } catch (...) {
    clear_list(*list);
    throw;
  }
  return wrap(list.release());
}

template <typename Handle>
std::vector<object_type<Handle>> objects_of(std::span<const Handle> handles) {
  std::vector<object_type<Handle>> objects;
  objects.reserve(handles.size());
  for (const Handle element : handles) objects.push_back(SPOKE_OBJECT(element));
  return objects;
}

DPCTLSyclBackendType to_c(sycl::backend backend);
DPCTLSyclDeviceType to_c(sycl::info::device_type type);

}  // namespace spoke::capi
