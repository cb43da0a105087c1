#include "backends/opencl/icd/platform.hpp"

#include <map>

#include "backends/opencl/icd/library.hpp"

namespace spoke::opencl::icd {
namespace {

using backend::outcome;
using backend::unavailable;

constexpr const char* check_hardware =
    "Check that this machine has the driver's hardware and that you may use it; in a container, "
    "pass it in. Otherwise the driver does no harm.";

// Calls clGetDeviceIDs or the like. `none` is its status for an empty list.
template <typename Id, typename Lister>
std::vector<Id> list_ids(const char* function, cl_int none, Lister list) {
  cl_uint count = 0;
  cl_int status = list(0, nullptr, &count);
  std::vector<Id> ids(status == CL_SUCCESS ? count : 0);
  if (!ids.empty()) status = list(count, ids.data(), nullptr);
  if (status == none) return {};
  if (status != CL_SUCCESS)
    throw unavailable(outcome::failed, fmt::format("{} returned error {}", function, status),
                      "Check that the driver matches its kernel module, or reinstall it.");
  return ids;
}

std::string uuid_of(const platform& owner, cl_device_id id) {
  std::string uuid(CL_UUID_SIZE_KHR, '\0');
  const bool known =
      owner.text(id, CL_DEVICE_EXTENSIONS).find("cl_khr_device_uuid") != std::string::npos &&
      owner.cl.clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr) ==
          CL_SUCCESS;
  return known && uuid.find_first_not_of('\0') != std::string::npos ? uuid : "";
}

const platform& describe(cl_platform_id id, function_finder* find,
                         std::vector<backend::refusal>& refusals) {
  platform found;
  found.id = id;
  found.cl = dispatch_table(id, find);
  found.name = query_text(found.cl.clGetPlatformInfo, id, CL_PLATFORM_NAME);
  found.vendor = query_text(found.cl.clGetPlatformInfo, id, CL_PLATFORM_VENDOR);
  found.version = query_text(found.cl.clGetPlatformInfo, id, CL_PLATFORM_VERSION);
  const auto list = [&](cl_uint room, cl_device_id* ids, cl_uint* count) {
    return found.cl.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, room, ids, count);
  };
  for (cl_device_id each : list_ids<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, list)) {
    cl_device_type type = 0;
    found.cl.clGetDeviceInfo(each, CL_DEVICE_TYPE, sizeof(type), &type, nullptr);
    if ((type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0)
      found.devices.push_back({each, uuid_of(found, each)});
    else
      refusals.push_back({found.text(each, CL_DEVICE_NAME),
                          "it is not a CPU, a GPU or an accelerator, so it runs no SYCL kernels",
                          "Use it through OpenCL itself."});
  }
  if (found.devices.empty())
    throw unavailable(outcome::no_devices,
                      fmt::format("its platform, {}, has no device", found.name), check_hardware);
  return *new platform(std::move(found));
}

// The dynamic loader knows a library again under any name, and so gives the same functions.
using first_sources = std::map<platform_lister*, std::string>;

std::vector<std::unique_ptr<backend::platform>> start(const registration& entry,
                                                      first_sources& started, platform_maker* make,
                                                      std::vector<backend::refusal>& refusals) {
  if (entry.problem) throw unavailable(*entry.problem);
  const auto [find, list] = open_driver(entry);
  if (const auto [first, is_new] = started.emplace(list, entry.source); !is_new)
    throw unavailable(outcome::duplicate,
                      fmt::format("{} registers the same library", first->second),
                      "Nothing need be done: its devices are listed once.");

  std::vector<std::unique_ptr<backend::platform>> platforms;
  std::vector<unavailable> problems;
  for (cl_platform_id id :
       list_ids<cl_platform_id>("clIcdGetPlatformIDsKHR", CL_PLATFORM_NOT_FOUND_KHR, list)) {
    try {
      platforms.push_back(make(describe(id, find, refusals), refusals));
    } catch (const std::exception& reason) {
      problems.push_back(backend::as_unavailable(reason));
    }
  }
  if (platforms.empty() && problems.empty())
    throw unavailable(outcome::no_devices, "the driver reports no platform", check_hardware);
  if (platforms.empty() && problems.size() == 1) throw unavailable(problems.front());
  for (const unavailable& problem : problems)
    refusals.push_back({"one of its platforms", problem.cause, problem.remedy});
  return platforms;
}

}  // namespace

std::string platform::text(cl_device_id device, cl_device_info property) const {
  return query_text(cl.clGetDeviceInfo, device, property);
}

std::vector<backend::driver> find_drivers(platform_maker* make) {
  const auto started = std::make_shared<first_sources>();
  std::vector<registration> entries = read_registrations();
  put_newer_files_first(entries);
  std::vector<backend::driver> drivers;
  drivers.reserve(entries.size());
  for (const registration& entry : entries)
    drivers.push_back({entry.source, entry.library,
                       [=](std::vector<backend::refusal>& refusals) {
                         return start(entry, *started, make, refusals);
                       },
                       [=] { preload(entry); }});
  return drivers;
}

}  // namespace spoke::opencl::icd
