// Programs built at run time, and their kernels.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sycl/ext/oneapi/experimental/kernel_compiler.hpp>
#include <sycl/ext/spoke/kernel_signature.hpp>

#include "bindings.hpp"
#include "waiting.hpp"

namespace spoke::python {
namespace {

namespace syclex = sycl::ext::oneapi::experimental;
using program = sycl::kernel_bundle<sycl::bundle_state::executable>;

// Returns the program and its log.
template <typename Code>
nb::tuple build(const sycl::queue& queue, syclex::source_language language, const Code& code,
                const std::string& options) {
  std::string log;
  program built = without_gil([&] {
    return syclex::build(
        syclex::create_kernel_bundle_from_source(queue.get_context(), language, code),
        {queue.get_device()},
        syclex::properties{syclex::build_options(options), syclex::save_log(&log)});
  });
  return nb::make_tuple(std::move(built), to_text(log));
}

nb::list parameters_of(const sycl::kernel& kernel) {
  nb::list all;
  for (const sycl::ext::spoke::parameter& each : sycl::ext::spoke::get_parameters(kernel))
    all.append(nb::make_tuple(to_text(each.name), to_text(each.type), static_cast<int>(each.kind),
                              static_cast<int>(each.number), each.bytes, each.is_const));
  return all;
}

// The answer may need the kernel to be compiled.
template <typename Info>
std::size_t number_of(const sycl::kernel& kernel, const sycl::device& device) {
  return without_gil([&] { return kernel.get_info<Info>(device); });
}

}  // namespace

void bind_programs(nb::module_& module) {
  namespace info = sycl::info::kernel_device_specific;
  bind_handle<sycl::kernel>(module, "Kernel")
      .def("parameters", parameters_of)
      .def("work_group_size", number_of<info::work_group_size>)
      .def("preferred_multiple", number_of<info::preferred_work_group_size_multiple>)
      .def("private_mem_size", number_of<info::private_mem_size>)
      .def("max_num_sub_groups", number_of<info::max_num_sub_groups>)
      .def("max_sub_group_size", number_of<info::max_sub_group_size>)
      .def("compile_num_sub_groups", number_of<info::compile_num_sub_groups>)
      .def("compile_sub_group_size", number_of<info::compile_sub_group_size>);

  bind_handle<program>(module, "Program")
      .def_static(
          "from_source",
          [](const sycl::queue& queue, const std::string& source, const std::string& options) {
            return build(queue, syclex::source_language::opencl, source, options);
          })
      .def_static("from_spirv",
                  [](const sycl::queue& queue, nb::bytes words, const std::string& options) {
                    const auto* first = static_cast<const std::byte*>(words.data());
                    return build(queue, syclex::source_language::spirv,
                                 std::vector<std::byte>(first, first + words.size()), options);
                  })
      .def("kernel_names", sycl::ext::spoke::get_kernel_names)
      .def("has_kernel",
           [](program& self, const std::string& name) { return self.ext_oneapi_has_kernel(name); })
      .def("kernel",
           [](program& self, const std::string& name) { return self.ext_oneapi_get_kernel(name); });
}

}  // namespace spoke::python
