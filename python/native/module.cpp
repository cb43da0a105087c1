#include <sycl/exception.hpp>

#include "bindings.hpp"

namespace spoke::python {
namespace {

// The package's classes derive from one another, so they are defined there.
void raise(const char* class_name, const char* message) {
  const nb::object type = nb::module_::import_("spoke._errors").attr(class_name);
  PyErr_SetObject(type.ptr(), to_text(message).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const asynchronous_error& error) {
    raise("SyclAsynchronousError", error.what());
  } catch (const sycl::exception& error) {
    raise(error.code() == sycl::errc::nd_range ? "SyclKernelInvalidRangeError" : "SyclError",
          error.what());
  }
}

}  // namespace
}  // namespace spoke::python

NB_MODULE(_native, module) {
  using namespace spoke::python;
  nb::set_leak_warnings(false);  // work that is unfinished at exit keeps its arguments on purpose
  nb::register_exception_translator(translate);
  module.attr("version") = SPOKE_VERSION;
  bind_devices(module);
  bind_queues(module);
  bind_memory(module);
  bind_programs(module);
}
