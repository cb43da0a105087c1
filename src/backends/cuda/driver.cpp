#include "backends/cuda/driver.hpp"

#include <atomic>
#include <cstdio>

#include "backend/driver.hpp"
#include "support/shared_library.hpp"

namespace spoke::cuda {
namespace {

// CUDA refuses all later work in a process after one of these.
bool is_sticky(status result) {
  return result == status::illegal_address || result == status::launch_timeout ||
         result == status::assertion || result == status::ecc_uncorrectable ||
         (result >= status::hardware_stack_error && result <= status::launch_failed);
}

std::string_view remedy_for(status result) {
  switch (result) {
    case status::invalid_value:
      return " Check that each pointer is USM of this queue's context, and that no size runs past "
             "the end of its allocation.";
    case status::out_of_memory:
      return " Free some of the GPU's memory; nvidia-smi shows which processes hold it.";
    case status::not_initialized:
      return " A process forked after its parent used CUDA cannot use it. Fork first, or exec.";
    case status::stub_library:
      return " The libcuda.so.1 found is the toolkit's stub. Take its folder off LD_LIBRARY_PATH.";
    case status::device_unavailable:
      return " Another process may hold the GPU exclusively; nvidia-smi shows its compute mode.";
    case status::no_device:
      return " Check that nvidia-smi lists a GPU, and that CUDA_VISIBLE_DEVICES does not hide it.";
    case status::jit_compiler_not_found:
      return " Install the driver's libnvidia-ptxjitcompiler.";
    case status::illegal_address:
      return " A kernel went out of bounds, or used memory that was freed or is not USM. "
             "compute-sanitizer finds the access.";
    case status::launch_timeout:
      return " A GPU that drives a display limits a kernel's time. Launch shorter kernels.";
    case status::too_many_peers:
      return " Disable the access to another peer first.";
    case status::misaligned_address:
      return " A kernel used a pointer that is not aligned for its type.";
    case status::invalid_address_space:
      return " A kernel may have used an atomic operation on a private variable.";
    case status::system_not_ready:
      return " Start the driver's services, such as nvidia-fabricmanager.";
    case status::system_driver_mismatch:
      return " libcuda.so.1 and the kernel module differ in version. Reboot if the driver was "
             "just updated.";
    default:
      return "";
  }
}

shared_library open_driver() {
  try {
    return shared_library("libcuda.so.1");
  } catch (const error& reason) {
    throw backend::unavailable(
        backend::outcome::missing, fmt::format("no NVIDIA driver was found ({})", reason.what()),
        "To use an NVIDIA GPU, install its driver; in a container, also pass the GPU in.");
  }
}

}  // namespace

driver_functions driver;

void load_driver() {
  const shared_library library = open_driver();
#define SPOKE_LOAD_FUNCTION(member, symbol, ...) \
  driver.member = library.require<status(__VA_ARGS__)>(#symbol);
  SPOKE_CUDA_FUNCTIONS(SPOKE_LOAD_FUNCTION)
#undef SPOKE_LOAD_FUNCTION
}

error describe(status result, error_kind kind, std::string_view action) {
  const char* name = nullptr;
  const char* text = nullptr;
  driver.get_error_name(result, &name);
  driver.get_error_text(result, &text);
  return {result == status::out_of_memory ? error_kind::memory_allocation : kind,
          fmt::format("cannot {}: {} ({}).{}{}", action,
                      name ? name : fmt::format("CUDA error {}", static_cast<int>(result)),
                      text ? text : "the driver has no text for it", remedy_for(result),
                      is_sticky(result) ? " The driver refuses all further work on this GPU until "
                                          "the program restarts."
                                        : "")};
}

void warn_of_dropped_work() {
  static std::atomic<bool> has_warned = false;
  if (has_warned.exchange(true)) return;
  std::fputs(
      "spoke: work for an NVIDIA GPU was dropped, because the program is exiting and CUDA has shut "
      "down. "
      "Submit it before main returns, or make a queue before the static object that submits it.\n",
      stderr);
}

unique_event create_event(context_handle owner, unsigned flags) {
  const context_scope scope(owner);
  event_handle event = nullptr;
  check(driver.create_event(&event, flags), "create a CUDA event");
  return {event, {owner}};
}

unsigned memory_type_of(const void* pointer) {
  pointer_attribute asked = pointer_attribute::memory_type;
  unsigned type = 0;
  void* answer = &type;
  driver.get_pointer_attributes(1, &asked, &answer, pointer);
  return type;
}

std::optional<device_handle> device_of(context_handle context) {
  if (context == nullptr || driver.push_context(context) != status::success) return std::nullopt;
  device_handle gpu = 0;
  const status result = driver.get_current_device(&gpu);
  driver.pop_context(&context);
  return result == status::success ? std::optional(gpu) : std::nullopt;
}

}  // namespace spoke::cuda
