// Passing OpenCL's objects to and from the user.
#pragma once

#include <string_view>
#include <vector>

#include "backend/interop.hpp"
#include "backends/opencl/driver.hpp"

namespace spoke::opencl {

template <typename Object>
Object from_handle(backend::handle value) {
  return reinterpret_cast<Object>(value);
}

inline backend::handle to_handle(const void* object) {
  return reinterpret_cast<backend::handle>(object);
}

// Whether it starts with the driver's dispatch table. It may be any value.
bool belongs_to(const icd::platform& driver, backend::handle object);

inline void check_handle(cl_int result, std::string_view what) {
  if (result != CL_SUCCESS)
    throw describe(result, error_kind::invalid, fmt::format("use the {} that was passed", what));
}

// Call clGetContextInfo or the like. `what` names the object's type.
template <typename Result, typename Query, typename... Arguments>
Result ask(std::string_view what, Query query, Arguments... arguments) {
  Result result{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle
  check_handle(query(arguments..., sizeof(Result), static_cast<void*>(&result), nullptr), what);
  return result;
}

template <typename Element, typename Query, typename... Arguments>
std::vector<Element> ask_list(std::string_view what, Query query, Arguments... arguments) {
  std::size_t bytes = 0;
  check_handle(query(arguments..., 0, nullptr, &bytes), what);
  std::vector<Element> result(bytes / sizeof(Element));  // NOLINT(bugprone-sizeof-expression)
  check_handle(query(arguments..., bytes, static_cast<void*>(result.data()), nullptr), what);
  return result;
}

template <typename Object>
owned<Object> retain(std::string_view what, cl_int (*take)(Object), cl_int (*release)(Object),
                     Object object) {
  check_handle(take(object), what);
  return {object, {release}};
}

// Takes a reference that the user is to release.
void retain_for_user(const cl_icd_dispatch& cl, backend::handle_kind kind, backend::handle object);

}  // namespace spoke::opencl
