// spoke._native: SYCL's objects as plain handles, which the classes of the package wrap.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace spoke::python {

namespace nb = nanobind;

void bind_devices(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_queues(nb::module_& module);

// What a queue's asynchronous handler throws.
struct asynchronous_error : std::runtime_error {
  using runtime_error::runtime_error;
};

// Drivers and build logs may hold bytes that are not UTF-8.
inline nb::str to_text(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), bytes.size(), "replace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

// `address` is what the C API takes as a reference to the object.
template <typename T>
nb::class_<T> bind_handle(nb::module_& module, const char* name) {
  return nb::class_<T>(module, name)
      .def(
          "__eq__", [](const T& a, const T& b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](const T& self) { return std::hash<T>()(self); })
      .def_prop_ro("address",
                   [](const T& self) { return reinterpret_cast<std::uintptr_t>(&self); });
}

// A capsule owns a copy of the object, and is renamed once it has been used.
template <typename T>
void bind_capsule(nb::class_<T>& type, const char* name, const char* used_name) {
  type.def("to_capsule", [name](const T& self) {
    return nb::capsule(new T(self), name,
                       [](void* copy) noexcept { delete static_cast<T*>(copy); });
  });
  type.def_static(
      "from_capsule",
      [name, used_name](nb::handle capsule) {
        if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nb::object(nb::none());
        const T* held = static_cast<const T*>(PyCapsule_GetPointer(capsule.ptr(), name));
        PyCapsule_SetName(capsule.ptr(), used_name);
        return nb::cast(T(*held));
      },
      nb::arg().none());
}

}  // namespace spoke::python
