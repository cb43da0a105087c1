// Platforms, devices and contexts. Enumerators cross as the numbers of SYCL's enumerations.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/interop.hpp>

#include "bindings.hpp"
#include "waiting.hpp"

namespace spoke::python {
namespace {

namespace device_info = sycl::info::device;
using sycl::info::partition_property;

template <typename Info, typename Object>
nb::object fact(const Object& object) {
  const auto value = object.template get_info<Info>();
  using type = typename Info::return_type;
  if constexpr (std::is_same_v<type, std::string>)
    return to_text(value);
  else if constexpr (std::is_enum_v<type>)
    return nb::cast(static_cast<int>(value));
  else
    return nb::cast(value);
}

template <int Dimensions>
nb::tuple item_sizes(const sycl::device& device) {
  const auto range = device.get_info<device_info::max_work_item_sizes<Dimensions>>();
  nb::list sizes;
  for (int i = 0; i < Dimensions; ++i) sizes.append(range[i]);
  return nb::tuple(sizes);
}

// By the names of SYCL's descriptors and aspects.
nb::dict facts_of_device(const sycl::device& device) {
  nb::dict facts;
  const auto add = [&](const char* name, nb::object value) { facts[name] = std::move(value); };
#define SPOKE_FACT(name) add(#name, fact<device_info::name>(device))
#define SPOKE_WIDTHS(type)                   \
  SPOKE_FACT(preferred_vector_width_##type); \
  SPOKE_FACT(native_vector_width_##type)
#define SPOKE_ASPECT(name) add("has_aspect_" #name, nb::bool_(device.has(sycl::aspect::name)))
  SPOKE_FACT(name);
  SPOKE_FACT(vendor);
  SPOKE_FACT(driver_version);
  SPOKE_FACT(device_type);
  SPOKE_FACT(max_compute_units);
  SPOKE_FACT(max_work_item_dimensions);
  SPOKE_FACT(max_work_group_size);
  SPOKE_FACT(max_num_sub_groups);
  SPOKE_FACT(sub_group_sizes);
  SPOKE_FACT(sub_group_independent_forward_progress);
  SPOKE_FACT(max_clock_frequency);
  SPOKE_FACT(max_mem_alloc_size);
  SPOKE_FACT(global_mem_size);
  SPOKE_FACT(local_mem_size);
  SPOKE_FACT(global_mem_cache_type);
  SPOKE_FACT(global_mem_cache_size);
  SPOKE_FACT(global_mem_cache_line_size);
  SPOKE_FACT(profiling_timer_resolution);
  SPOKE_FACT(partition_max_sub_devices);
  SPOKE_FACT(max_read_image_args);
  SPOKE_FACT(max_write_image_args);
  SPOKE_FACT(image2d_max_width);
  SPOKE_FACT(image2d_max_height);
  SPOKE_FACT(image3d_max_width);
  SPOKE_FACT(image3d_max_height);
  SPOKE_FACT(image3d_max_depth);
  SPOKE_WIDTHS(char);
  SPOKE_WIDTHS(short);
  SPOKE_WIDTHS(int);
  SPOKE_WIDTHS(long);
  SPOKE_WIDTHS(half);
  SPOKE_WIDTHS(float);
  SPOKE_WIDTHS(double);
  SPOKE_ASPECT(cpu);
  SPOKE_ASPECT(gpu);
  SPOKE_ASPECT(accelerator);
  SPOKE_ASPECT(custom);
  SPOKE_ASPECT(emulated);
  SPOKE_ASPECT(host_debuggable);
  SPOKE_ASPECT(fp16);
  SPOKE_ASPECT(fp64);
  SPOKE_ASPECT(atomic64);
  SPOKE_ASPECT(image);
  SPOKE_ASPECT(online_compiler);
  SPOKE_ASPECT(online_linker);
  SPOKE_ASPECT(queue_profiling);
  SPOKE_ASPECT(usm_device_allocations);
  SPOKE_ASPECT(usm_host_allocations);
  SPOKE_ASPECT(usm_shared_allocations);
  SPOKE_ASPECT(usm_system_allocations);
  SPOKE_ASPECT(usm_atomic_host_allocations);
  SPOKE_ASPECT(usm_atomic_shared_allocations);
#undef SPOKE_FACT
#undef SPOKE_WIDTHS
#undef SPOKE_ASPECT
  add("max_work_item_sizes1d", item_sizes<1>(device));
  add("max_work_item_sizes2d", item_sizes<2>(device));
  add("max_work_item_sizes3d", item_sizes<3>(device));
  add("default_selector_score", nb::int_(sycl::default_selector_v(device)));
  return facts;
}

std::optional<sycl::device> parent_of(const sycl::device& device) {
  if (device.get_info<device_info::partition_type_property>() == partition_property::no_partition)
    return {};
  return device.get_info<device_info::parent_device>();
}

void bind_device(nb::module_& module) {
  using sycl::device;
  using sycl::ext::oneapi::peer_access;
  bind_handle<device>(module, "Device")
      .def_static("select_default", [] { return without_gil([] { return device(); }); })
      .def_static(
          "select",
          [](const std::string& filter) {
            return without_gil([&] { return device(sycl::ext::oneapi::filter_selector(filter)); });
          })
      .def("facts", facts_of_device)
      .def("parent", parent_of)
      .def("platform", &device::get_platform)
      .def("cuda_ordinal",
           [](const device& self) { return sycl::get_native<sycl::backend::cuda>(self); })
      .def("partition_equally",
           [](const device& self, std::size_t count) {
             return self.create_sub_devices<partition_property::partition_equally>(count);
           })
      .def("partition_by_counts",
           [](const device& self, const std::vector<std::size_t>& counts) {
             return self.create_sub_devices<partition_property::partition_by_counts>(counts);
           })
      .def("partition_by_affinity",
           [](const device& self, int domain) {
             return self.create_sub_devices<partition_property::partition_by_affinity_domain>(
                 static_cast<sycl::info::partition_affinity_domain>(domain));
           })
      .def("can_access_peer",
           [](const device& self, const device& peer, bool atomics) {
             return self.ext_oneapi_can_access_peer(
                 peer, atomics ? peer_access::atomics_supported : peer_access::access_supported);
           })
      .def("enable_peer_access", &device::ext_oneapi_enable_peer_access)
      .def("disable_peer_access", &device::ext_oneapi_disable_peer_access);
}

void bind_platform(nb::module_& module) {
  using sycl::platform;
  bind_handle<platform>(module, "Platform")
      .def_static("all", [] { return without_gil(platform::get_platforms); })
      .def("name", fact<sycl::info::platform::name, platform>)
      .def("vendor", fact<sycl::info::platform::vendor, platform>)
      .def("version", fact<sycl::info::platform::version, platform>)
      .def("backend", [](const platform& self) { return static_cast<int>(self.get_backend()); })
      .def("devices", [](const platform& self) { return self.get_devices(); })
      .def("default_context", [](const platform& self) {
        return without_gil([&] { return self.khr_get_default_context(); });
      });
}

}  // namespace

void bind_devices(nb::module_& module) {
  bind_platform(module);
  bind_device(module);
  auto type = bind_handle<sycl::context>(module, "Context");
  bind_capsule(type, "SyclContextRef", "used_SyclContextRef");
  type.def("devices", &sycl::context::get_devices)
      .def_static("create", [](const std::vector<sycl::device>& devices) {
        return without_gil([&] { return sycl::context(devices); });
      });
}

}  // namespace spoke::python
