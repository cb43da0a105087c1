// An OpenCL driver for the odd cases. Tests copy the library, and write `key=value` entries into a
// file beside the copy, named like it with ".txt" added:
//
//   platform, version   its name, and the driver's version
//   devices             a letter for each: c(pu), g(pu), a(ccelerator), x (custom)
//   name, uuid          of its devices
//   fault               see the uses of `has_fault`
//   protocol            2 for version 2 of the ICD protocol
//   real                a real driver's library, whose first device then stands behind this one's
#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <CL/cl_icd.h>

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
  void* loader_data;
};

struct _cl_device_id {
  _cl_platform_id header;
  char kind;
};

namespace {

std::string setting(const std::string& key, const char* fallback = "") {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&setting), &self);
  char* const path = realpath(self.dli_fname, nullptr);
  std::ifstream file(std::string(path) + ".txt");
  std::free(path);
  // Values may hold line breaks, so a null character ends each.
  for (std::string line; std::getline(file, line, '\0');)
    if (line.starts_with(key + '=')) return line.substr(key.size() + 1);
  return fallback;
}

bool has_fault(const char* name) { return setting("fault") == name; }

cl_icd_dispatch functions{};
cl_icd_dispatch tagged{};
_cl_platform_id platform{};
std::vector<_cl_device_id> devices;

cl_platform_id real_platform = nullptr;
cl_device_id real_device = nullptr;

const cl_icd_dispatch& real() { return *real_platform->dispatch; }

// Where a query wants its answer.
struct reply {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* data, std::size_t count) const {
    if (value != nullptr && room < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, data, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const std::string& text) const { return bytes(text.c_str(), text.size() + 1); }
  template <typename T>
  cl_int of(const T& data) const {
    return bytes(&data, sizeof(T));
  }
};

cl_int platform_info(cl_platform_id, cl_platform_info what, std::size_t room, void* value,
                     std::size_t* size) {
  const reply answer{room, value, size};
  if (what == CL_PLATFORM_NAME) return answer.text(setting("platform", "Fake"));
  if (what == CL_PLATFORM_EXTENSIONS) return answer.text("cl_khr_icd");
  return answer.text(what == CL_PLATFORM_VERSION ? "OpenCL 3.0 fake" : "FAKE");
}

cl_int device_ids(cl_platform_id, cl_device_type, cl_uint room, cl_device_id* ids, cl_uint* count) {
  if (has_fault("device_error")) return CL_OUT_OF_HOST_MEMORY;
  // As in PoCL, devices take the platform's loader data when they are first listed.
  if (devices.empty())
    for (const char kind : setting("devices", "g")) devices.push_back({platform, kind});
  if (count != nullptr) *count = devices.size();
  for (std::size_t i = 0; i < room && i < devices.size(); ++i)
    ids[i] = real_device != nullptr ? real_device : &devices[i];
  return devices.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

cl_int made_up_info(cl_device_info what, const reply& answer) {
  switch (what) {
    case CL_DEVICE_VERSION:
      return answer.text("OpenCL 3.0");
    case CL_DEVICE_IL_VERSION:
      return answer.text(has_fault("no_spirv") ? "" : "SPIR-V_1.4");
    case CL_DEVICE_EXTENSIONS:
      return answer.text("cl_khr_fp64 cl_khr_device_uuid");
    case CL_DEVICE_UUID_KHR:
      return answer.bytes(setting("uuid").append(CL_UUID_SIZE_KHR, '\0').data(), CL_UUID_SIZE_KHR);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      return answer.of<cl_bool>(CL_TRUE);
    case CL_DEVICE_ADDRESS_BITS:
      return answer.of<cl_uint>(64);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer.of<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
    case CL_DEVICE_MAX_PARAMETER_SIZE:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
      return answer.of<std::size_t>(1024);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return answer.of<cl_ulong>(1 << 20);
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int device_info(cl_device_id id, cl_device_info what, std::size_t room, void* value,
                   std::size_t* size) {
  const reply answer{room, value, size};
  static const std::map<char, cl_device_type> types = {{'c', CL_DEVICE_TYPE_CPU},
                                                       {'g', CL_DEVICE_TYPE_GPU},
                                                       {'a', CL_DEVICE_TYPE_ACCELERATOR},
                                                       {'x', CL_DEVICE_TYPE_CUSTOM}};
  if (what == CL_DEVICE_TYPE)
    return answer.of(types.at((id == real_device ? &devices[0] : id)->kind));
  if (what == CL_DEVICE_NAME) return answer.text(setting("name", "fake device"));
  if (what == CL_DRIVER_VERSION) return answer.text(setting("version", "1.0"));
  if (real_device == nullptr) return made_up_info(what, answer);
  if (has_fault("no_fp64") && what == CL_DEVICE_DOUBLE_FP_CONFIG) return answer.of<cl_bitfield>(0);
  const cl_int status = real().clGetDeviceInfo(id, what, room, value, size);
  if (has_fault("no_fp64") && what == CL_DEVICE_EXTENSIONS && value != nullptr)
    if (char* name = std::strstr(static_cast<char*>(value), "cl_khr_fp64")) *name = '_';
  return status;
}

cl_context create_context(const cl_context_properties*, cl_uint count, const cl_device_id* ids,
                          void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                          cl_int* status) {
  if (has_fault("crash_in_context")) std::raise(SIGSEGV);
  if (real_device != nullptr)
    return real().clCreateContext(nullptr, count, ids, notify, data, status);
  *status = CL_OUT_OF_RESOURCES;
  return nullptr;
}

// With the fault "small_groups", larger work-groups than this silently do nothing.
constexpr std::size_t small_group = 1000;

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
              const std::size_t* global, const std::size_t* local, cl_uint waits,
              const cl_event* events, cl_event* done) {
  if (has_fault("small_groups") && local != nullptr && local[0] > small_group)
    return real().clEnqueueMarkerWithWaitList(queue, waits, events, done);
  return real().clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, waits, events,
                                       done);
}

void stand_before(const std::string& library) {
  auto* const find = reinterpret_cast<void* (*)(const char*)>(
      dlsym(dlopen(library.c_str(), RTLD_LAZY), "clGetExtensionFunctionAddress"));
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &real_platform,
                                                                              nullptr);
  real().clGetDeviceIDs(real_platform, CL_DEVICE_TYPE_CPU, 1, &real_device, nullptr);
  functions = real();
  functions.clGetPlatformIDs = nullptr;
  functions.clEnqueueNDRangeKernel = launch;
  functions.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
    return real().clGetExtensionFunctionAddressForPlatform(real_platform, name);
  };
}

void start() {
  if (has_fault("crash")) std::raise(SIGSEGV);
  if (has_fault("exit")) std::exit(0);
  if (has_fault("throw")) throw 1;
  if (has_fault("chatter")) std::puts("hello from a driver");
  if (has_fault("clash") && std::getenv("FAKE_DRIVER_STARTED") != nullptr) std::abort();
  setenv("FAKE_DRIVER_STARTED", "1", 1);
  while (has_fault("hang")) pause();

  functions.clReleaseContext = [](cl_context) { return CL_SUCCESS; };
  if (!setting("real").empty()) stand_before(setting("real"));
  functions.clGetPlatformInfo = platform_info;
  functions.clGetDeviceIDs = device_ids;
  functions.clGetDeviceInfo = device_info;
  functions.clCreateContext = create_context;
  constexpr std::intptr_t tag = 0x4F50454E434C3331;
  tagged.clGetPlatformIDs = reinterpret_cast<decltype(tagged.clGetPlatformIDs)>(tag);
  tagged.clUnloadCompiler = reinterpret_cast<decltype(tagged.clUnloadCompiler)>(tag);
  platform.dispatch = setting("protocol") == "2" ? &tagged : &functions;
}

cl_int platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
  if (platform.dispatch == nullptr) start();
  if (has_fault("no_platforms")) return CL_PLATFORM_NOT_FOUND_KHR;
  if (count != nullptr) *count = 1;
  if (room > 0) ids[0] = &platform;
  return CL_SUCCESS;
}

cl_int set_loader_data(cl_platform_id id, void* data) {
  id->loader_data = data;
  return CL_SUCCESS;
}

void* find_for_platform(cl_platform_id, const char* name) {
  const std::pair<std::string_view, void*> known[] = {
      {"clIcdGetPlatformIDsKHR", reinterpret_cast<void*>(platform_ids)},
      {"clIcdGetFunctionAddressForPlatformKHR", reinterpret_cast<void*>(find_for_platform)},
      {"clIcdSetPlatformDispatchDataKHR", reinterpret_cast<void*>(set_loader_data)},
      {"clGetPlatformInfo", reinterpret_cast<void*>(platform_info)},
      {"clGetDeviceIDs", reinterpret_cast<void*>(device_ids)},
      {"clGetDeviceInfo", reinterpret_cast<void*>(device_info)},
      {"clCreateContext", reinterpret_cast<void*>(create_context)}};
  for (const auto& [each, function] : known)
    if (each == name) return function;
  return nullptr;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(
    const char* name) {
  return find_for_platform(nullptr, name);
}
