// Lists the devices that SYCL programs see.
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

#include <sycl/device.hpp>
#include <sycl/platform.hpp>

namespace {

namespace info = sycl::info::device;

constexpr const char* selector_setting = "ONEAPI_DEVICE_SELECTOR";

constexpr const char* usage = R"(Usage: sycl-ls [options]

Lists the devices that SYCL programs see, one a line:
  [backend:type][backend:number] platform, device version [driver]
Either label can be a value of ONEAPI_DEVICE_SELECTOR.

  --verbose                  Also print each device's limits and aspects
  --ignore-device-selectors  List the devices that ONEAPI_DEVICE_SELECTOR hides too
  --version                  Print Spoke's version
  --help                     Print this text
)";

// In the order of sycl::aspect.
constexpr const char* aspect_names[] = {"cpu",
                                        "gpu",
                                        "accelerator",
                                        "custom",
                                        "emulated",
                                        "host_debuggable",
                                        "fp16",
                                        "fp64",
                                        "atomic64",
                                        "image",
                                        "online_compiler",
                                        "online_linker",
                                        "queue_profiling",
                                        "usm_device_allocations",
                                        "usm_host_allocations",
                                        "usm_atomic_host_allocations",
                                        "usm_shared_allocations",
                                        "usm_atomic_shared_allocations",
                                        "usm_system_allocations"};
static_assert(std::size(aspect_names) ==
              static_cast<std::size_t>(sycl::aspect::usm_system_allocations) + 1);

const char* type_of(const sycl::device& device) {
  if (device.is_cpu()) return "cpu";
  return device.is_gpu() ? "gpu" : "fpga";
}

void print_details(const sycl::device& device) {
  constexpr int mebibyte_bits = 20;
  const auto sizes = device.get_info<info::max_work_item_sizes<3>>();
  std::cout << "  Vendor          : " << device.get_info<info::vendor>()
            << "\n  Compute units   : " << device.get_info<info::max_compute_units>()
            << "\n  Global memory   : "
            << (device.get_info<info::global_mem_size>() >> mebibyte_bits)
            << " MiB\n  Local memory    : " << device.get_info<info::local_mem_size>()
            << " bytes\n  Work-group size : " << device.get_info<info::max_work_group_size>()
            << " (" << sizes[0] << " x " << sizes[1] << " x " << sizes[2] << ")"
            << "\n  Sub-group sizes :";
  for (const std::size_t size : device.get_info<info::sub_group_sizes>()) std::cout << ' ' << size;
  std::cout << "\n  Aspects         :";
  for (const sycl::aspect aspect : device.get_info<info::aspects>())
    std::cout << ' ' << aspect_names[static_cast<int>(aspect)];
  std::cout << "\n  Default device  : " << (device == sycl::device() ? "yes" : "no") << '\n';
}

void list_devices(bool verbose) {
  // Numbers count the devices that a selector hides too, which only the runtime knows.
  const char* setting = std::getenv(selector_setting);
  const bool filtered = setting != nullptr &&
                        std::string_view(setting).find_first_not_of(" \t\r\n") != std::string::npos;
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  if (filtered)
    std::cerr << "INFO: Output filtered by " << selector_setting << ", which is set to " << setting
              << ".\nTo see device numbers, use the --ignore-device-selectors option.\n\n";
  if (devices.empty()) static_cast<void>(sycl::device());  // throws, and says why there is none

  std::map<sycl::backend, int> listed;
  for (const sycl::device& device : devices) {
    const sycl::backend backend = device.get_backend();
    std::cout << '[' << backend << ':' << type_of(device) << ']';
    if (!filtered) std::cout << '[' << backend << ':' << listed[backend]++ << ']';
    std::cout << ' ' << device.get_platform().get_info<sycl::info::platform::name>() << ", "
              << device.get_info<info::name>() << ' ' << device.get_info<info::version>() << " ["
              << device.get_info<info::driver_version>() << "]\n";
    if (verbose) print_details(device);
  }
}

}  // namespace

int main(int argc, char** argv) {
  bool verbose = false;
  for (int i = 1; i < argc; ++i) {
    const std::string_view option = argv[i];
    if (option == "--verbose") {
      verbose = true;
    } else if (option == "--ignore-device-selectors") {
      unsetenv(selector_setting);
    } else if (option == "--help" || option == "-h" || option == "--version") {
      std::cout << (option == "--version" ? "sycl-ls (Spoke) " SPOKE_VERSION "\n" : usage);
      return EXIT_SUCCESS;
    } else {
      std::cerr << "sycl-ls: '" << option << "' is not an option.\n\n" << usage;
      return 2;
    }
  }
  try {
    list_devices(verbose);
  } catch (const std::exception& failure) {
    std::cerr << "sycl-ls: " << failure.what() << '\n';
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
