// USM, and the two protocols that Python code alone cannot speak: buffers and DLPack.
#include "memory.hpp"

#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "in_flight.hpp"
#include "waiting.hpp"

namespace spoke::python {
namespace {

using sycl::usm::alloc;

// Past this, an allocation first waits until the memory that has been let go can be freed.
constexpr std::size_t most_bytes_awaiting_free = std::size_t{256} << 20;

class allocation {
 public:
  allocation(const sycl::queue& queue, int kind, std::size_t bytes, std::size_t alignment)
      : context_(queue.get_context()), bytes_(bytes) {
    const auto allocate = [&] {
      return sycl::aligned_alloc(alignment, bytes, queue, static_cast<alloc>(kind));
    };
    release_finished();
    if (bytes_awaiting_free() <= most_bytes_awaiting_free) first_ = without_gil(allocate);
    if (first_ != nullptr) return;
    wait_for_all();
    first_ = without_gil(allocate);
  }
  ~allocation() {
    if (first_ != nullptr) free_when_idle(first_, bytes_, context_);
  }
  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(first_); }

 private:
  sycl::context context_;
  std::size_t bytes_;
  void* first_ = nullptr;
};

int get_buffer(PyObject* exporter, Py_buffer* view, int flags) {
  const memory* self = nb::inst_ready(exporter) ? nb::inst_ptr<memory>(exporter) : nullptr;
  if (self != nullptr && self->is_on_host)
    return PyBuffer_FillInfo(view, exporter, self->data(), self->bytes, self->is_read_only, flags);
  view->obj = nullptr;
  PyErr_SetString(PyExc_TypeError,
                  "the host cannot reach device memory. Call copy_to_host(), or use "
                  "MemoryUSMShared.");
  return -1;
}

std::uintptr_t address_of_buffer(nb::handle exporter) {
  Py_buffer view;
  if (PyObject_GetBuffer(exporter.ptr(), &view, PyBUF_FULL_RO) != 0) throw nb::python_error();
  const auto address = reinterpret_cast<std::uintptr_t>(view.buf);
  PyBuffer_Release(&view);
  return address;
}

template <typename... Options>
nb::object export_as(nb::handle owner, int device_type, int device_id) {
  const memory& self = nb::cast<const memory&>(owner);
  return nb::ndarray<nb::array_api, Options...>(self.data(), {self.bytes}, owner, {},
                                                nb::dtype<std::uint8_t>(), device_type, device_id)
      .cast(nb::rv_policy::reference);
}

struct tensor {
  explicit tensor(nb::handle capsule) {
    nb::ndarray<> writable;
    is_read_only = !nb::try_cast(capsule, writable, false);
    if (!is_read_only)
      array = nb::ndarray<nb::ro>(writable);
    else if (!nb::try_cast(capsule, array, false))
      throw nb::value_error("__dlpack__ did not return an unused DLPack capsule.");
  }

  nb::tuple layout() const {
    nb::list shape;
    nb::list strides;
    for (std::size_t i = 0; i < array.ndim(); ++i) {
      shape.append(array.shape(i));
      strides.append(array.stride(i));
    }
    return nb::make_tuple(shape, strides);
  }

  nb::ndarray<nb::ro> array;
  bool is_read_only;
};

void bind_tensor(nb::module_& module) {
  nb::class_<tensor>(module, "Tensor")
      .def(nb::init<nb::handle>())
      .def("layout", &tensor::layout)
      .def_ro("read_only", &tensor::is_read_only)
      .def_prop_ro(
          "address",
          [](const tensor& self) { return reinterpret_cast<std::uintptr_t>(self.array.data()); })
      .def_prop_ro("dtype", [](const tensor& self) {
        const nb::dlpack::dtype type = self.array.dtype();
        return nb::make_tuple(type.code, (type.bits * type.lanes + 7) / 8);
      });
}

}  // namespace

void bind_memory(nb::module_& module) {
  nb::class_<allocation>(module, "Allocation")
      .def(nb::init<const sycl::queue&, int, std::size_t, std::size_t>())
      .def_prop_ro("address", &allocation::address);

  static const PyType_Slot slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {}};
  nb::class_<memory>(module, "Memory", nb::type_slots(slots))
      .def(nb::init<sycl::queue, std::uintptr_t, std::size_t, bool, bool>())
      .def_ro("_pointer", &memory::first)
      .def_ro("nbytes", &memory::bytes)
      .def_ro("_on_host", &memory::is_on_host)
      .def_ro("_read_only", &memory::is_read_only);

  bind_tensor(module);
  module.def("export_tensor", [](nb::handle owner, int device_type, int device_id) {
    return nb::cast<const memory&>(owner).is_read_only
               ? export_as<nb::ro>(owner, device_type, device_id)
               : export_as<>(owner, device_type, device_id);
  });
  module.def("address_of_buffer", address_of_buffer);
  module.def("pointer_kind", [](std::uintptr_t address, const sycl::context& context) {
    return static_cast<int>(sycl::get_pointer_type(reinterpret_cast<void*>(address), context));
  });
  module.def("pointer_device", [](std::uintptr_t address, const sycl::context& context) {
    return sycl::get_pointer_device(reinterpret_cast<void*>(address), context);
  });
}

}  // namespace spoke::python
