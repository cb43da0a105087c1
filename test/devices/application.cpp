// A program for discovery_test.py to run among various drivers. It does what its arguments say, in
// order, and prints a line for each.
#include <CL/cl.h>

#include <sycl/sycl.hpp>

namespace {

std::string name_of(const sycl::device& device) {
  return device.get_backend() == sycl::backend::native_cpu
             ? "native"
             : device.get_info<sycl::info::device::name>();
}

std::string list_through_sycl() {
  std::string names;
  for (const sycl::device& device : sycl::device::get_devices()) names += name_of(device) + ';';
  return names;
}

std::string list_through_loader() {
  std::array<cl_platform_id, 8> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  std::string names;
  for (cl_uint i = 0; i < count; ++i) {
    cl_device_id device = nullptr;
    std::array<char, 256> name{};
    clGetDeviceIDs(platforms.at(i), CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
    names += std::string(name.data()) + ';';
  }
  return names;
}

template <typename Real>
std::string halve_five() {
  Real value = 5;
  {
    sycl::queue queue;
    sycl::buffer buffer(&value, sycl::range(1));
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor data(buffer, commands);
      commands.single_task([=] { data[0] /= 2; });
    });
    queue.wait_and_throw();
  }
  return std::to_string(value);
}

std::string perform(const std::string& action) {
  using sycl::aspect;
  if (action == "list") return list_through_sycl();
  if (action == "loader") return list_through_loader();
  if (action == "float") return halve_five<float>();
  if (action == "double") return halve_five<double>();
  if (action == "default") return name_of(sycl::device());
  if (action == "cpu_selector") return name_of(sycl::device(sycl::cpu_selector_v));
  if (action == "gpu_selector") return name_of(sycl::device(sycl::gpu_selector()));
  if (action == "accelerator_selector") return name_of(sycl::device(sycl::accelerator_selector_v));
  if (action == "aspect_selector")
    return name_of(
        sycl::device(sycl::aspect_selector({aspect::cpu, aspect::fp16}, {aspect::fp64})));
  return name_of(sycl::device(sycl::ext::oneapi::filter_selector(action)));
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::string line;
    try {
      line = perform(argv[i]);
    } catch (const sycl::exception& failure) {
      line = failure.code().message() + ": " + failure.what();
      std::replace(line.begin(), line.end(), '\n', ' ');
    }
    std::cout << line << '\n';
  }
}
