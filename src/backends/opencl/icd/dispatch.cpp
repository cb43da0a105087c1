#include "backends/opencl/icd/dispatch.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "backend/driver.hpp"
#include "backends/opencl/icd/functions.hpp"

namespace spoke::opencl::icd {
namespace {

constexpr std::intptr_t version_2_tag = 0x4F50454E434C3331;

// How every object of a driver starts. Only version 2 has the second word.
struct object_header {
  const cl_icd_dispatch* dispatch;
  void* loader_data;
};

// What both Khronos's loader and ocl-icd expect behind `loader_data`.
struct loader_data {
  cl_icd_dispatch dispatch{};
  void* slots_of_later_versions[64]{};
};

[[noreturn]] void reject(std::string cause) {
  throw backend::unavailable(backend::outcome::invalid, std::move(cause), "Update the driver.");
}

// A driver's table ends with the last function of its version.
std::size_t table_bytes(std::string_view version) {
  constexpr std::pair<std::string_view, std::size_t> ends[] = {
      {"OpenCL 1.0", offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D10KHR)},
      {"OpenCL 1.1", offsetof(cl_icd_dispatch, clCreateSubDevicesEXT)},
      {"OpenCL 1.2", offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR)},
      {"OpenCL 2.0", offsetof(cl_icd_dispatch, clCloneKernel)},
      {"OpenCL 2.1", offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)},
      {"OpenCL 2.2", offsetof(cl_icd_dispatch, clCreateBufferWithProperties)}};
  for (const auto& [name, bytes] : ends)
    if (version.starts_with(name)) return bytes;
  if (!version.starts_with("OpenCL "))
    reject(fmt::format("its platform's version, '{}', does not start with 'OpenCL'", version));
  return sizeof(cl_icd_dispatch);
}

cl_icd_dispatch version_2_table(cl_platform_id platform, function_finder* find) {
  auto* const find_for_platform = reinterpret_cast<void* (*)(cl_platform_id, const char*)>(
      find("clIcdGetFunctionAddressForPlatformKHR"));
  auto* const set_loader_data =
      reinterpret_cast<cl_int (*)(cl_platform_id, void*)>(find("clIcdSetPlatformDispatchDataKHR"));
  if (find_for_platform == nullptr || set_loader_data == nullptr)
    reject("it claims version 2 of the ICD protocol, but lacks that version's functions");

  cl_icd_dispatch table{};
#define SPOKE_FIND_FUNCTION(name) \
  table.name = reinterpret_cast<decltype(table.name)>(find_for_platform(platform, #name));
  SPOKE_OPENCL_FUNCTIONS(SPOKE_FIND_FUNCTION)
#undef SPOKE_FIND_FUNCTION

  // A device copies its platform's `loader_data` when it is first listed, and a loader that starts
  // later calls through that copy. So it must not be null, and a loader's own must stay.
  if (reinterpret_cast<object_header*>(platform)->loader_data == nullptr)
    set_loader_data(platform, new loader_data{table});
  return table;
}

}  // namespace

cl_icd_dispatch dispatch_table(cl_platform_id platform, function_finder* find) {
  const cl_icd_dispatch* const own =
      platform == nullptr ? nullptr : reinterpret_cast<object_header*>(platform)->dispatch;
  if (own == nullptr) reject("its platform has no dispatch table");

  cl_icd_dispatch table{};
  if (reinterpret_cast<std::intptr_t>(own->clGetPlatformIDs) == version_2_tag)
    table = version_2_table(platform, find);
  else if (own->clGetPlatformInfo != nullptr)
    std::memcpy(&table, own,
                table_bytes(query_text(own->clGetPlatformInfo, platform, CL_PLATFORM_VERSION)));
  if (table.clGetPlatformInfo == nullptr || table.clGetDeviceIDs == nullptr ||
      table.clGetDeviceInfo == nullptr)
    reject("its platform lacks the functions that list devices");
  return table;
}

}  // namespace spoke::opencl::icd
